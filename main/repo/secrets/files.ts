// What a file's name and first bytes say about it.
import { nameOf } from '../paths.ts';

const ENV_FILE = /^\.env($|[._-])|\.env$|^\.dev\.vars($|\.)/i;
const SAMPLE = /(^|[._-])(example|sample|template|tmpl|dist|schema)($|[._-])|\.d\.ts$/i;
const KEY_FILE = /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$|\.(key|p8|p12|pfx|ppk|jks|keystore|kdbx)$/i;
const CREDENTIAL_FILE =
  /^([._]netrc|\.git-credentials|\.pgpass|\.pypirc|\.dockercfg|\.?credentials\.(json|toml)|client_secret.*\.json)$|\.tfstate(\.backup)?$/i;
const CREDENTIAL_PATH =
  /(^|\/)(\.ssh\/|\.gnupg\/|\.aws\/credentials$|\.cargo\/credentials$|\.gem\/credentials$|\.kube\/config$|\.docker\/config\.json$|\.streamlit\/secrets\.toml$)/i;

/** Such a file holds credentials, whatever is in it. */
export function isCredentialName(path: string): boolean {
  const name = nameOf(path);
  if (ENV_FILE.test(name)) return !SAMPLE.test(name);
  return KEY_FILE.test(name) || CREDENTIAL_FILE.test(name) || CREDENTIAL_PATH.test(path);
}

const CODE =
  /\.(pyi?|ipynb|[cm]?[jt]sx?|vue|svelte|go|rs|rb|java|kts?|scala|swift|dart|cs|cc?|cpp|h|php|lua|pl|exs?|tf)$/i;

export function isSourceCode(path: string): boolean {
  return CODE.test(path);
}

const DATA = '(ya?ml|json|toml|ini|cfg|conf|properties|txt|xml)';
const NAMED_SECRETS = new RegExp(
  String.raw`(^|/)\.?((secrets?|credentials)([._-]\w+)?\.${DATA}|secrets(/[^/.]+(\.txt)?)?)$`,
  'i',
);
const MENTIONS_SECRETS = new RegExp(String.raw`(secret|credential)[^/]*\.${DATA}$|(^|/)secrets/[^/]+\.${DATA}$`, 'i');
const OFTEN_SECRET =
  /(^|\/)(\.envrc(\.\w+)?|\.(npm|yarn)rc(\.yml)?|\.htpasswd|\.s3cfg|\.boto|\.vault[_-]pass\w*(\.txt)?|kubeconfig|auth\.json|local\.settings\.json|([\w-]+[._-])?(token|passwords?|api[_-]?keys?)(\.(json|txt|ya?ml))|\.token|service[_-]?account[\w.-]*\.json)$|\.(tfvars(\.json)?|pem|secret)$/i;

/** In such a file any value may be a secret, whatever its key. */
export function isNamedForSecrets(path: string): boolean {
  return NAMED_SECRETS.test(path);
}

/** Such a file is secret if a secret is found in it. A tokenizer's `token.json` is not. */
export function isSuspectName(path: string): boolean {
  return [NAMED_SECRETS, MENTIONS_SECRETS, OFTEN_SECRET].some((name) => name.test(path)) && !SAMPLE.test(nameOf(path));
}

/** How much of a file is searched for a key. */
const HEAD_BYTES = 64 * 1024;

export const BEGIN_KEY = '-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----';
// Manuals mention the marker too, so further into a file a key's body must follow it.
const KEYS = [
  new RegExp(`^(\xef\xbb\xbf)?\\s*${BEGIN_KEY}`),
  new RegExp(`^[ \\t]*${BEGIN_KEY}\\s+([A-Za-z0-9+/]{40}|Proc-Type:)`, 'm'),
  new RegExp(`"private_key"\\s*:\\s*"${BEGIN_KEY}\\\\n[A-Za-z0-9+/]{8}`),
];

/** These also hold settings that a build needs, so they count only when a token is spelled out in them. */
const REGISTRY_SETTINGS = /(^|\/)\.(npmrc|yarnrc|yarnrc\.yml)$/;
const TOKEN = /(_authToken|_auth|_password|npmAuthToken|npmAuthIdent)"?[ \t]*[=: ][ \t]*["']?[^\s"'$=:]/;

/** Whether this is a key or a registry's token, under any name. Code with a key in it is still code. */
export function holdsCredential(path: string, bytes: Buffer): boolean {
  const head = bytes.subarray(0, HEAD_BYTES);
  if (REGISTRY_SETTINGS.test(path) && TOKEN.test(head.toString('latin1'))) return true;
  if (!head.includes('PRIVATE KEY') || isSourceCode(path)) return false;
  const text = head.toString('latin1');
  return KEYS.some((key) => key.test(text));
}
