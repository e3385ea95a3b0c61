export type GitUser = Record<string, string>;

const NAMES =
  /^(GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|GIT_CONFIG_GLOBAL|EMAIL|SSH_AUTH_SOCK|GPG_TTY|GNUPGHOME|PATH|Path)$/;

/** The variables that say who commits, and where their signing key and their filters are. */
export function gitUser(env: NodeJS.ProcessEnv = process.env): GitUser {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (NAMES.test(name) && value ? [[name, value]] : [])),
  );
}
