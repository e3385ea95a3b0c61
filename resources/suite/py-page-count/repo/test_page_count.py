import unittest

from paging import page_count


class Test(unittest.TestCase):
    def test_partial_page(self):
        self.assertEqual(page_count(41, 20), 3)

    def test_bad_size(self):
        with self.assertRaises(ValueError):
            page_count(5, 0)
