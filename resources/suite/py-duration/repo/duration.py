import re

SECONDS = {"h": 3600, "m": 60, "s": 1}


def parse_duration(text):
    match = re.match(r"(\d+)([hms])", text)
    if not match:
        raise ValueError(f"not a duration: {text}")
    return int(match[1]) * SECONDS[match[2]]
