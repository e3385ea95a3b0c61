from .errors import BuildError, CycleError


def build_order(needs):
    order = []

    def visit(target, trail=()):
        if target in trail:
            raise CycleError(" -> ".join((*trail, target)))
        if target not in needs:
            raise BuildError(f"unknown target {target}")
        if target in order:
            return
        for needed in needs[target]:
            visit(needed, (*trail, target))
        order.append(target)

    for target in needs:
        visit(target)
    return order
