import unittest

from tags import with_tag


class Test(unittest.TestCase):
    def test_calls_are_separate(self):
        with_tag("draft")
        self.assertEqual(with_tag("urgent"), ["urgent"])
