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

/** A path or glob inside the repository, with forward slashes. */
export const repoPath = z
  .string()
  .refine((path) => !/\p{Cc}/u.test(path), 'has a control character; write its backslashes as forward slashes')
  .trim()
  .min(1)
  .transform((path) =>
    bare(path)
      .replaceAll('\\', '/')
      .replace(/^(\.\/)+(?=.)/, ''),
  )
  .refine((path) => !/^(\/|~\/|[a-z]:)/i.test(path) && !path.split('/').includes('..'), {
    error: (issue) => `names "${issue.input}", which is outside the repository (paths start at its root)`,
  });

/** Command lines. Each is a string to be split into words, or the words themselves. */
export const commands = listOf(z.union([z.string().trim().min(1).overwrite(bare), z.array(z.string()).min(1)]));
