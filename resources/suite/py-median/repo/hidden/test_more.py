import unittest

from averages import median


class Test(unittest.TestCase):
    def test_two(self):
        self.assertEqual(median([2, 8]), 5)

    def test_six(self):
        self.assertEqual(median([1, 1, 2, 4, 50, 90]), 3)

    def test_empty(self):
        with self.assertRaises(ValueError):
            median([])
