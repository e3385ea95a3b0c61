import os
import time
import unittest
from datetime import datetime, timezone

from clock import parse_timestamp

os.environ["TZ"] = "EST5"  # Local time must not pass for UTC.
time.tzset()

NOON = datetime(2027, 1, 2, 12, tzinfo=timezone.utc)


class ParseTimestampTest(unittest.TestCase):
    def test_offset_is_converted(self):
        self.assertEqual(parse_timestamp("2027-01-02T14:00:00+02:00"), NOON)

    def test_no_offset_is_utc(self):
        self.assertEqual(parse_timestamp("2027-01-02T12:00:00"), NOON)
