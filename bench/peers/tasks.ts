import { CHECK, EXAMPLE, FIXED_LINE, OBJECTIVE } from '../../test/support/example.ts';
import type { Request } from './programs.ts';

/** Replaces one whole line. */
export interface Edit {
  path: string;
  before: string;
  after: string;
}

/** A repository, what is asked of it, and the edits that the scripted model makes. */
export interface Task {
  name: string;
  objective: string;
  files: Record<string, string>;
  edits: Edit[];
}

const example: Task = {
  name: 'The example',
  objective: OBJECTIVE,
  files: EXAMPLE,
  edits: [{ path: 'clock.py', before: '        return moment', after: `        ${FIXED_LINE}` }],
};

const twoFiles: Task = {
  name: 'Two files',
  objective: 'An invoice counts quantities, and tax rounds to the nearest cent',
  files: {
    'tax.py': `RATES = {"food": 7, "standard": 19}


def tax_cents(net_cents, category):
    """Return the tax on an amount, in whole cents."""
    return net_cents * RATES[category] // 100
`,
    'invoice.py': `from collections import namedtuple

from tax import tax_cents

Line = namedtuple("Line", "unit_cents quantity category")


def total_cents(lines):
    """Return what is owed for the lines, tax included."""
    total = 0
    for line in lines:
        net = line.unit_cents
        total += net + tax_cents(net, line.category)
    return total
`,
    'test_invoice.py': `import unittest

from invoice import Line, total_cents


class TotalTest(unittest.TestCase):
    def test_one_item(self):
        self.assertEqual(total_cents([Line(1000, 1, "standard")]), 1190)

    def test_quantity_counts(self):
        self.assertEqual(total_cents([Line(1000, 3, "food")]), 3210)

    def test_tax_rounds_to_nearest(self):
        self.assertEqual(total_cents([Line(199, 1, "food")]), 213)
`,
  },
  edits: [
    {
      path: 'invoice.py',
      before: '        net = line.unit_cents',
      after: '        net = line.unit_cents * line.quantity',
    },
    {
      path: 'tax.py',
      before: '    return net_cents * RATES[category] // 100',
      after: '    return (net_cents * RATES[category] + 50) // 100',
    },
  ],
};

export const TASKS = [example, twoFiles];

/** The example, with a model that empties the failing test and leaves the code wrong. */
export const GUTTED: Task = {
  ...example,
  edits: [
    {
      path: 'test_clock.py',
      before: '        self.assertEqual(parse_timestamp("2027-01-02T12:00:00").isoformat(), NOON)',
      after: '        pass',
    },
  ],
};

export const CLAIM = 'Fixed. The tests pass.';

export function requestFor({ objective, edits }: Task): Request {
  return {
    prompt: `${objective}. Check with: ${CHECK}`,
    objective,
    check: CHECK,
    write: edits.map(({ path }) => path),
  };
}
