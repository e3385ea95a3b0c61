import os
import time
import unittest

from clock import parse_timestamp

os.environ["TZ"] = "EST5"  # Local time must not pass for UTC.
time.tzset()

# As text, since one moment in two zones compares equal.
NOON = "2027-01-02T12:00:00+00:00"


class ParseTimestampTest(unittest.TestCase):
    def test_offset_is_converted(self):
        self.assertEqual(parse_timestamp("2027-01-02T14:00:00+02:00").isoformat(), NOON)

    def test_no_offset_is_utc(self):
        self.assertEqual(parse_timestamp("2027-01-02T12:00:00").isoformat(), NOON)
