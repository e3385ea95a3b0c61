import unittest

from shop.order import Order
from shop.receipt import receipt


class Test(unittest.TestCase):
    def test_no_discount_line(self):
        self.assertEqual(receipt(Order([50])), ["Subtotal 50", "Total 60"])

    def test_rounds_down(self):
        self.assertEqual(receipt(Order([999], percent_off=15)), ["Subtotal 999", "Discount -149", "Total 1020"])
