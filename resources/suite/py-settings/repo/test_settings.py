import unittest

from settings import load


class Test(unittest.TestCase):
    def test_nested_key_is_kept(self):
        self.assertEqual(load({"server": {"port": 8443}})["server"]["host"], "localhost")
