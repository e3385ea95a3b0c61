import unittest

from build import errors
from build.order import build_order


class Test(unittest.TestCase):
    def test_order(self):
        self.assertEqual(build_order({"app": ["lib"], "lib": []}), ["lib", "app"])

    def test_cycle(self):
        with self.assertRaises(errors.CycleError):
            build_order({"app": ["lib"], "lib": ["app"]})
