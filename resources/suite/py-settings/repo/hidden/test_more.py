import unittest

from settings import load


class Test(unittest.TestCase):
    def test_deeper(self):
        self.assertEqual(load({"server": {"tls": {"on": True}}})["server"]["tls"], {"on": True, "version": 3})

    def test_defaults_stay(self):
        load({"debug": True})
        self.assertEqual(load({})["debug"], False)
