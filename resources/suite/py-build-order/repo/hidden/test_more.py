import unittest

from build import errors
from build.order import build_order


class Test(unittest.TestCase):
    def test_diamond(self):
        self.assertEqual(build_order({"a": ["b", "c"], "b": ["d"], "c": ["d"], "d": []}), ["d", "b", "c", "a"])

    def test_long_cycle(self):
        with self.assertRaises(errors.BuildError):
            build_order({"a": ["b"], "b": ["c"], "c": ["a"]})
