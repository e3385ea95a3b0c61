import unittest

from paging import page_count


class Test(unittest.TestCase):
    def test_full_pages(self):
        self.assertEqual(page_count(40, 20), 2)

    def test_nothing(self):
        self.assertEqual(page_count(0, 20), 0)

    def test_one_item(self):
        self.assertEqual(page_count(1, 7), 1)
