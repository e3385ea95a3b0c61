import unittest

from shop.order import Order
from shop.receipt import receipt


class Test(unittest.TestCase):
    def test_total(self):
        self.assertEqual(Order([600, 400]).total(), 1200)

    def test_discount(self):
        self.assertEqual(receipt(Order([600, 400], percent_off=10)), ["Subtotal 1000", "Discount -100", "Total 1080"])
