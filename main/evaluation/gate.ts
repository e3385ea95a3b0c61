import type { Qualification } from '../../shared/evaluation.ts';
import type { Kind } from '../../shared/task.ts';

interface Where {
  engine: string | null;
  image: string | null;
}

export function coverage(kind: Kind | null, { engine, image }: Where): string {
  return `${kind} in ${image ?? engine}`;
}

/** A change of treatment, kind or sandbox finds no qualification, which is how it voids one. */
export function isQualified(qualifications: Qualification[], treatment: string, kind: Kind, sandbox: Where): boolean {
  return qualifications.some((each) => each.treatment === treatment && each.covers.includes(coverage(kind, sandbox)));
}
