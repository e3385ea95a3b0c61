import * as z from 'zod';

// Field types for files that people write by hand: each accepts the spellings that have only one reading.

/** YAML does not take curled quotes for quotes, so they arrive as part of the value. */
function bare(text: string): string {
  return text.trim().replace(/^[“„‘]([^“”‘’]*)[“”’]$/, '$1');
}

/** A list, or a single item where a list is expected. */
export function listOf<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> {
  return z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item));
}

/** One of `values`, in any letter case. */
export function oneOf<const T extends readonly [string, ...string[]]>(values: T): z.ZodType<T[number]> {
  return z.preprocess((value) => (typeof value === 'string' ? bare(value).toLowerCase() : value), z.enum(values));
}

const slashed = z
  .string()
  .refine((path) => !/\p{Cc}/u.test(path), 'has a control character; write its backslashes as forward slashes')
  .trim()
  .min(1)
  .transform((path) => bare(path).replaceAll('\\', '/'));

/** A path inside the repository, with forward slashes. */
export const repoPath = slashed
  .transform((path) => path.replace(/^(\.\/)+(?=.)/, ''))
  .refine((path) => !/^(\/|~\/|[a-z]:)/i.test(path) && !path.split('/').includes('..'), {
    error: (issue) => `names "${issue.input}", which is outside the repository (paths start at its root)`,
  });

/** Each glob of a list adds to it, so one that starts with "!" would add nearly everything. */
export const glob = repoPath.refine((path) => !/^!(?!\()/.test(path), {
  error: (issue) => `has "${issue.input}", but a glob cannot exclude (to keep files from the model, use protect)`,
});

/** A glob that holds in every folder if it has no slash. So `/name` and `./name`, at the root only, keep theirs. */
export const guardGlob = slashed.transform((path, context) => {
  const name = /^\.?\/([^/]+\/?)$/.exec(path)?.[1];
  const { data, error } = glob.safeParse(name ?? path);
  for (const { message } of error?.issues ?? []) context.addIssue(message);
  return name ? `/${data}` : (data ?? path);
});

/** Command lines. Each is a string to be split into words, or the words themselves. */
export const commands = listOf(z.union([z.string().trim().min(1).overwrite(bare), z.array(z.string()).min(1)]));
