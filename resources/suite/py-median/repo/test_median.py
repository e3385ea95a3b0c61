import unittest

from averages import median


class Test(unittest.TestCase):
    def test_odd(self):
        self.assertEqual(median([9, 1, 5]), 5)

    def test_even(self):
        self.assertEqual(median([40, 10, 30, 25]), 27.5)
