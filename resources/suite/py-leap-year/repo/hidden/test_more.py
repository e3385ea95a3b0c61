import unittest

from years import days_in


class Test(unittest.TestCase):
    def test_fourth_century(self):
        self.assertEqual(days_in(2000), 366)

    def test_later_century(self):
        self.assertEqual(days_in(2100), 365)
