import * as z from 'zod';

export const text = z.string().min(1);
export const nothing = z.object({});
export const job = z.object({ id: text });
export const by = z.object({
  via: z.enum(['dock', 'terminal', 'script', 'mcp']),
  client: text.optional(),
  thread: text.optional(),
  call: text.optional(),
});
/** The caller's PATH, so that checks use the toolchain that its shell would. */
export const search_path = z.string().optional();
/** The folder that the caller works in, so that it is noticed if that is another worktree than the job's. */
export const from = text.optional();
/** Overrules `checkout-changed`, and for an undo `change-absent`. */
export const anyway = z.boolean().optional();
/** Any unique text, by which `withdraw` names this call. */
export const token = text.optional();
/** The caller's variables that say who commits, and where their signing key is. Unset: the controller's own. */
export const git_env = z.record(z.string(), z.string()).optional();
/** Applies, and commits the candidate alone. `message` takes the place of the one that would be written. */
export const committing = { commit: z.boolean().optional(), message: z.string().trim().min(1).max(20_000).optional() };
