import unittest

from slug import slugify


class Test(unittest.TestCase):
    def test_long_gap(self):
        self.assertEqual(slugify("a  --  b"), "a-b")

    def test_leading(self):
        self.assertEqual(slugify("  #1 fan"), "1-fan")

    def test_nothing(self):
        self.assertEqual(slugify("?!"), "")
