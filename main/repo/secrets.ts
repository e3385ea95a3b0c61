import { nameOf } from './paths.ts';

const ENV_FILE = /^\.env($|[._-])|\.env$|^\.dev\.vars($|\.)/i;
const SAMPLE = /(^|[._-])(example|sample|template|tmpl|dist|schema)($|[._-])|\.d\.ts$/i;
const KEY_FILE = /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$|\.(key|p8|p12|pfx|ppk|jks|keystore|kdbx)$/i;
const CREDENTIAL_FILE =
  /^([._]netrc|\.git-credentials|\.pgpass|\.pypirc|\.dockercfg|\.?credentials\.(json|toml)|client_secret.*\.json)$|\.tfstate(\.backup)?$/i;
const CREDENTIAL_PATH =
  /(^|\/)(\.ssh\/|\.gnupg\/|\.aws\/credentials$|\.cargo\/credentials$|\.gem\/credentials$|\.kube\/config$|\.docker\/config\.json$|\.streamlit\/secrets\.toml$)/i;

export function isSecretName(path: string): boolean {
  const name = nameOf(path);
  if (ENV_FILE.test(name)) return !SAMPLE.test(name);
  return KEY_FILE.test(name) || CREDENTIAL_FILE.test(name) || CREDENTIAL_PATH.test(path);
}

/** How much of a file is searched for a key. */
export const HEAD_BYTES = 64 * 1024;

const BEGIN = '-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY( BLOCK)?-----';
// Code and manuals mention the marker too, so further into a file a key's body must follow it.
const KEYS = [
  new RegExp(`^(\xef\xbb\xbf)?\\s*${BEGIN}`),
  new RegExp(`^[ \\t]*${BEGIN}\\s+([A-Za-z0-9+/]{40}|Proc-Type:)`, 'm'),
  new RegExp(`"private_key"\\s*:\\s*"${BEGIN}\\\\n[A-Za-z0-9+/]{8}`),
];

/** These also hold settings that a build needs, so they stay out only when a token is spelled out in them. */
const REGISTRY_SETTINGS = /(^|\/)\.(npmrc|yarnrc|yarnrc\.yml)$/;
const TOKEN = /(_authToken|_auth|_password|npmAuthToken|npmAuthIdent)"?[ \t]*[=: ][ \t]*["']?[^\s"'$=:]/;

export function holdsSecret(path: string, bytes: Buffer): boolean {
  const head = bytes.subarray(0, HEAD_BYTES);
  if (REGISTRY_SETTINGS.test(path) && TOKEN.test(head.toString('latin1'))) return true;
  if (!head.includes('PRIVATE KEY')) return false;
  const text = head.toString('latin1');
  return KEYS.some((key) => key.test(text));
}
