import { block } from '../../test/support/example.ts';
import { gitRepo } from '../../test/support/repo.ts';
import type { Dock } from '../support/dock.ts';
import { named } from './work.ts';

const UTIL = `"""Odds and ends."""


def shorten(text: str, width: int = 20) -> str:
    if len(text) <= width:
        return text
    return text[: width - 1] + "…"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
`;

const RATES = Array.from({ length: 48 }, (_, index) => `    "zone-${index + 1}": ${300 + index * 25},`).join('\n');

const RECEIPT = `"""What a customer is handed."""
from billing.util import plural, shorten

POSTAGE = {
${RATES}
}


def format_amount(cents: int, currency: str = "EUR") -> str:
    """An amount as it is printed."""
    sign = "-" if cents < 0 else ""
    cents = abs(cents)
    return f"{sign}{cents / 100:.2f} {currency}"


def line_for(name: str, count: int, cents: int) -> str:
    return f"{shorten(name)}, {plural(count, 'item')}"
`;

const TESTS = `import unittest

from billing.receipt import format_amount, line_for


class ReceiptTest(unittest.TestCase):
    def test_currency(self):
        self.assertTrue(format_amount(1205).endswith("EUR"))

    def test_line(self):
        self.assertEqual(line_for("Tea", 2, 1205), "Tea, 2 items")
`;

const SIGN_OFF = 'The helpers have moved, and the amounts are tidier.';

/** A rename with an edit, which no test proves, and a tidy-up far below it that changes what a function returns. */
export function finishedTidyJob(dock: Dock) {
  const files = {
    'billing/__init__.py': '',
    'billing/receipt.py': RECEIPT,
    'billing/util.py': UTIL,
    'test_receipt.py': TESTS,
  };
  const reply = [
    'MOVE billing/util.py -> billing/labels.py',
    block('billing/labels.py', '"""Odds and ends."""', '"""Words for receipts."""'),
    block(
      'billing/receipt.py',
      'from billing.util import plural, shorten',
      'from billing.labels import plural, shorten',
    ),
    block(
      'billing/receipt.py',
      '    return f"{sign}{cents / 100:.2f} {currency}"',
      '    if not cents:\n        return "free"\n    return f"{sign}{cents // 100}.{cents % 100} {currency}"',
    ),
    `${SIGN_OFF}\nDONE`,
  ].join('\n');
  const objective = 'Rename util.py to labels.py';
  dock.teach(objective, reply);
  // Asked whether a test fits, or to mend the side effect, the model stands by its work.
  dock.teach(SIGN_OFF, 'DONE');
  return dock.finishedJob({ objective, repo: named('shop', gitRepo(files)) });
}
