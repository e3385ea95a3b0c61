// Secrets that their own form gives away, wherever they stand.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import { BEGIN_KEY } from './files.ts';

/** `gcp` reads the disk, and the next three report more than the secret, so keys and URLs are found without them. */
const UNUSED_RULES = /-(gcp|privatekey|basicauth|database-connection-string|filter-comments)$/;
/** Every token has such a stretch. Most files have none, and are spared the rules. */
const MAY_BE_TOKEN = /(?<![\w+/=.:-])[\w+/=.:-]{20,8000}/g;
const OTHER_TOKENS = /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}|\bAIza[\w-]{35}(?![\w-])/g;
/** Output may be cut before a key's end. */
const KEY = new RegExp(`${BEGIN_KEY}([^]{0,16000}?)(?=-----(?:END|BEGIN) |$)`, 'g');
/** A line of a key's body, also inside quotes. Its last one may be short. */
const KEY_LINE = /[A-Za-z0-9+/]{40,}={0,2}|(?<=[A-Za-z0-9+/]{40}\W{1,40})[A-Za-z0-9+/]+={0,2}(?=\W*$)/g;

let reported: string[] = [];

// The rules run without secretlint's core, which is asynchronous and takes several times as long for each file.
const context: SecretLintRuleContext = {
  sharedOptions: {},
  createTranslator: () => (messageId, data) => ({ message: '', messageId: String(messageId), data }),
  report({ message: { messageId, data } }) {
    // The ranges that some rules give are off, but each names what it found.
    const [value] = Object.values(data ?? {});
    if (messageId !== 'AWSAccountID' && typeof value === 'string') reported.push(value);
  },
  ignore() {},
};

const scanners = rules
  .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
  .map((rule) => rule.create(context, { enableIDScanRule: true }));

export function findTokens(text: string): string[] {
  const content = text.match(MAY_BE_TOKEN)?.join('\n');
  if (!content) return [];
  reported = [...(content.match(OTHER_TOKENS) ?? [])];
  for (const scanner of scanners) void scanner.file?.({ content, filePath: 'text' } as SecretLintSourceCode);
  return reported;
}

/** Line by line, so that a masked file keeps its line numbers. */
export function findKeyLines(text: string): string[] {
  return [...text.matchAll(KEY)].flatMap(([, body = '']) => body.replace(/\\+[rn]/g, ' ').match(KEY_LINE) ?? []);
}
