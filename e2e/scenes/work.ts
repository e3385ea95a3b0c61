// Jobs for the scenes. The checks and the sandbox are real; only the model's replies are written out here.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { block, exampleRepo, FIX } from '../../test/support/example.ts';
import { gitRepo, tempFolder } from '../../test/support/repo.ts';
import { ALREADY_RED, libraryRepo, RAISE } from '../../test/support/unproved.ts';

/** Gives a repository a name that a person might have chosen. */
export function named(name: string, repo: string) {
  const path = join(tempFolder(), name);
  renameSync(repo, path);
  return path;
}

const INVOICE = `"""Invoices and their totals."""
from dataclasses import dataclass, field

from billing.money import to_cents


@dataclass
class Line:
    description: str
    unit_price: str
    quantity: int = 1


@dataclass
class Invoice:
    lines: list[Line] = field(default_factory=list)
    discount_percent: int = 0
    tax_percent: int = 20

    def subtotal(self) -> int:
        return sum(to_cents(line.unit_price) * line.quantity for line in self.lines)

    def total(self) -> int:
        taxed = self.subtotal() * (100 + self.tax_percent) // 100
        return taxed - self.subtotal() * self.discount_percent // 100

    def __str__(self) -> str:
        return f"{len(self.lines)} lines, {self.total() / 100:.2f} due"
`;

const MONEY = `"""Amounts are whole cents."""


def to_cents(amount: str) -> int:
    return int(float(amount) * 100)
`;

const TESTS = `import unittest

from billing.invoice import Invoice, Line


class InvoiceTest(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(Invoice().total(), 0)

    def test_tax(self):
        self.assertEqual(Invoice([Line("Tea", "10.00")]).total(), 1200)

    def test_no_cent_is_lost(self):
        self.assertEqual(Invoice([Line("Jam", "4.35")]).subtotal(), 435)

    def test_discount_before_tax(self):
        self.assertEqual(Invoice([Line("Tea", "10.00")], 10).total(), 1080)
`;

/** A fix in two files. */
export function invoiceJob() {
  const files = {
    'billing/__init__.py': '',
    'billing/invoice.py': INVOICE,
    'billing/money.py': MONEY,
    'test_invoice.py': TESTS,
  };
  const reply = [
    block('billing/invoice.py', 'from billing.money import to_cents', 'from billing.money import percent_of, to_cents'),
    block(
      'billing/invoice.py',
      '        taxed = self.subtotal() * (100 + self.tax_percent) // 100\n        return taxed - self.subtotal() * self.discount_percent // 100',
      '        # Tax is due on what the customer pays.\n        net = self.subtotal() - percent_of(self.subtotal(), self.discount_percent)\n        return net + percent_of(net, self.tax_percent)',
    ),
    block(
      'billing/money.py',
      '"""Amounts are whole cents."""',
      '"""Amounts are whole cents."""\nfrom decimal import ROUND_HALF_UP, Decimal',
    ),
    block(
      'billing/money.py',
      '    return int(float(amount) * 100)',
      '    return int(Decimal(amount) * 100)\n\n\ndef percent_of(cents: int, percent: int) -> int:\n    share = Decimal(cents * percent) / 100\n    return int(share.quantize(1, ROUND_HALF_UP))',
    ),
  ].join('\n');
  return { objective: 'Apply the discount before tax, and lose no cents', repo: named('shop', gitRepo(files)), reply };
}

export const MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>';
const LONG_PATH = 'packages/a-package-with-a-long-name/source/internal/helpers/a_module_with_an_even_longer_name.py';

/** Long names, markup, and characters that cannot be seen. */
export function awkwardJob() {
  const source = `# ${MARKUP}\nROLE = "user\u202e # admin"\nNAME = "a\u200bb\u00a0c"\nWIDE = "${'wide '.repeat(60)}"`;
  return {
    objective: `${MARKUP} ${'An objective that goes on and on, '.repeat(8)}`.trim(),
    repo: named('a-repository-with-a-name-that-is-much-too-long', exampleRepo()),
    reply: FIX + block(LONG_PATH, '', source),
  };
}

/** The example's fix, and a diff of `lines` lines beside it: half of them removed and half added. */
export function largeJob(lines: number) {
  const table = (factor: number) =>
    Array.from({ length: lines / 2 }, (_, row) => `r${row} = f(${row * factor + factor})`).join('\n');
  return {
    objective: 'Rescale the table',
    repo: exampleRepo({ 'table.py': `${table(2)}\n` }),
    // A true count would be past the profile's output limit.
    reply: { text: FIX + block('table.py', table(2), table(3)), pieceSize: 4096, usage: { input: 900, output: 900 } },
  };
}

/** An edit that does not help, and then no more ideas. */
export function hopelessJob() {
  return {
    objective: 'Parse offsets written as Z',
    repo: named('clock', exampleRepo()),
    reply: block('clock.py', '        return moment', '        return moment.astimezone().replace(tzinfo=None)'),
    limits: { attempts: 1, requests: 1 },
  };
}

/** A change that makes an old assertion wrong, in a repository where another test is red already. */
export function unprovedJob() {
  return { ...RAISE, checks: undefined, repo: named('library', libraryRepo(ALREADY_RED)) };
}

const UNITS = { metres: ['kilometres', 1000], minutes: ['hours', 60], grams: ['kilograms', 1000] };

/** A repository with a passing test and three failing ones, each about a file of its own, and a task for each. */
export function conversionChores() {
  const units = Object.entries(UNITS);
  const files = units.flatMap(([unit, [from, factor]]) => [
    [`${unit}.py`, `def ${unit}(${from}):\n    return ${from} * 100\n`],
    [
      `test_${unit}.py`,
      `import unittest\nfrom ${unit} import ${unit}\n\nclass Test(unittest.TestCase):\n    def test_${unit}(self):\n        self.assertEqual(${unit}(2), 2 * ${factor})\n`,
    ],
  ]);
  return {
    repo: named('units', libraryRepo(Object.fromEntries(files))),
    chores: units.map(([unit, [from, factor]]) => ({
      objective: `Convert ${from} to ${unit}`,
      reply: `${block(`${unit}.py`, `    return ${from} * 100`, `    return ${from} * ${factor}`)}\nDONE`,
    })),
  };
}
