from .merge import merged

DEFAULTS = {"debug": False, "server": {"host": "localhost", "port": 80, "tls": {"on": False, "version": 3}}}


def load(overrides):
    return merged(DEFAULTS, overrides)
