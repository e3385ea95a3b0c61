def page_count(items, per_page):
    if per_page <= 0:
        raise ValueError("per_page must be positive")
    return items // per_page
