import unittest

from tags import with_tag


class Test(unittest.TestCase):
    def test_appends(self):
        self.assertEqual(with_tag("b", ["a"]), ["a", "b"])

    def test_given_list_is_kept(self):
        given = ["a"]
        with_tag("b", given)
        self.assertEqual(given, ["a"])
