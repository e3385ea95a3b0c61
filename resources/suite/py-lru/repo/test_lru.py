import unittest

from lru import Cache


class Test(unittest.TestCase):
    def test_read_keeps_a_key(self):
        cache = Cache(2)
        cache.put("a", 1)
        cache.put("b", 2)
        cache.get("a")
        cache.put("c", 3)
        self.assertEqual((cache.get("a"), cache.get("b")), (1, None))
