import type { ModelRule } from '../../../shared/receipt.ts';

const STRONGEST_FIRST = ['override', 'selection', 'repository', 'default'] as const;

/** The name that the strongest rule gives. With none, the choice is automatic and the name is null. */
export function chooseModel(names: Partial<Record<ModelRule, string | null>>): {
  name: string | null;
  rule: ModelRule;
} {
  const rule = STRONGEST_FIRST.find((candidate) => names[candidate]) ?? 'automatic';
  return { name: names[rule] ?? null, rule };
}
