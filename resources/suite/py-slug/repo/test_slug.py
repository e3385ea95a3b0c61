import unittest

from slug import slugify


class Test(unittest.TestCase):
    def test_words(self):
        self.assertEqual(slugify("Two Words"), "two-words")

    def test_punctuation(self):
        self.assertEqual(slugify("Hello, World!"), "hello-world")
