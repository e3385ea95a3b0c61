import unittest

from intervals import merge


class Test(unittest.TestCase):
    def test_overlap(self):
        self.assertEqual(merge([(1, 4), (3, 8)]), [(1, 8)])

    def test_chain(self):
        self.assertEqual(merge([(1, 9), (2, 3), (8, 12)]), [(1, 12)])
