import unittest

from lru import Cache


class Test(unittest.TestCase):
    def test_write_keeps_a_key(self):
        cache = Cache(2)
        cache.put("a", 1)
        cache.put("b", 2)
        cache.put("a", 9)
        cache.put("c", 3)
        self.assertEqual((cache.get("a"), cache.get("b")), (9, None))

    def test_absent_key(self):
        self.assertEqual(Cache(1).get("x"), None)
