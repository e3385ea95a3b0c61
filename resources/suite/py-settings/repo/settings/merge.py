def merged(base, extra):
    base.update(extra)
    return base
