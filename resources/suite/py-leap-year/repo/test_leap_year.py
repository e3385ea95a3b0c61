import unittest

from years import days_in


class Test(unittest.TestCase):
    def test_ordinary(self):
        self.assertEqual(days_in(2023), 365)

    def test_leap(self):
        self.assertEqual(days_in(2024), 366)

    def test_century(self):
        self.assertEqual(days_in(1900), 365)
