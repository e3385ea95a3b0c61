from datetime import datetime, timezone


def parse_timestamp(text):
    """Return an ISO 8601 timestamp as an aware datetime in UTC."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo is None:
        return moment
    return moment.astimezone(timezone.utc)
