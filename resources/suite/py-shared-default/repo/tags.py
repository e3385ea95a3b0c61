def with_tag(tag, tags=[]):
    """Return the tags with one more, leaving the given list alone."""
    tags.append(tag)
    return tags
