import unittest

from intervals import merge


class Test(unittest.TestCase):
    def test_apart(self):
        self.assertEqual(merge([(5, 6), (1, 2)]), [(1, 2), (5, 6)])

    def test_inside(self):
        self.assertEqual(merge([(10, 90), (20, 30)]), [(10, 90)])
