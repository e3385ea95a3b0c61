class BuildError(Exception):
    pass


class CycleError(BuildError):
    pass
