import { tmpdir } from 'node:os';
import { join } from 'node:path';

const nowhere = join(tmpdir(), 'understudy-no-such-folder');

/**
 * The environment of every test, unless it sets its own: the product finds no model server and no agent's logs, and
 * the model hub's address has a scheme that `fetch` refuses before it opens a connection.
 */
export const ISOLATION = {
  UNDERSTUDY_DISCOVER: '',
  HF_ENDPOINT: 'no-hub:',
  CODEX_HOME: nowhere,
  CLAUDE_CONFIG_DIR: nowhere,
};
