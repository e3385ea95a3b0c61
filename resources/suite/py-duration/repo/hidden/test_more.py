import unittest

from duration import parse_duration


class Test(unittest.TestCase):
    def test_three_units(self):
        self.assertEqual(parse_duration("2h5m7s"), 7507)

    def test_trailing_junk(self):
        with self.assertRaises(ValueError):
            parse_duration("10m later")

    def test_empty(self):
        with self.assertRaises(ValueError):
            parse_duration("")
