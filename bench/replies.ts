// How many of a real model's recorded replies can be read: `npm run bench -- replies HISTORY`.
// HISTORY is a chat history of aider's, such as tests/fixtures/chat-history.md in its repository.
// A reply counts if it has a SEARCH line. It is read if no step of it is malformed, and each edit names a file.
import { readFileSync } from 'node:fs';
import { parseReply } from '../main/agent/reply/parse.ts';

/** In such a history, the user's lines begin with #### and the program's with >. */
const OTHER_VOICES = /^(?:(?:>|####)(?: .*)?\n|# aider chat started.*\n)+/m;
const PATH = /^[\w./-]+$/;

function outcomeOf(text: string): string {
  const actions = parseReply({ text, calls: [] }, () => false).steps.map(({ action }) => action);
  const edits = actions.filter((action) => action.name === 'edit_file');
  const fault = actions.find((action) => action.name === 'malformed');
  if (!fault)
    return edits.length > 0 && edits.every(({ path }) => PATH.test(path ?? '')) ? 'read' : 'an edit names no file';
  const lastBlock = text.slice(text.lastIndexOf('<<<<<<< SEARCH'));
  return /REPLACE|^(?:```|<\/source>)\s*$/m.test(lastBlock) ? fault.problem : 'the reply breaks off inside a block';
}

const [file] = process.argv.slice(2);
if (!file) throw new Error('Name a chat history.');
const replies = readFileSync(file, 'utf8')
  .split(OTHER_VOICES)
  .filter((text) => /^\s*<{5,9} SEARCH/m.test(text));
for (const [outcome, { length }] of Map.groupBy(replies, outcomeOf)) {
  console.log(`${length} of ${replies.length} (${((100 * length) / replies.length).toFixed(1)}%): ${outcome}`);
}
