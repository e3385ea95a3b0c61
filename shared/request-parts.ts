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
