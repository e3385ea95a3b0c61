import unittest

from bill import split


class Test(unittest.TestCase):
    def test_several_odd_cents(self):
        self.assertEqual(split(1003, 4), [251, 251, 251, 250])

    def test_less_than_a_cent_each(self):
        self.assertEqual(split(2, 3), [1, 1, 0])
