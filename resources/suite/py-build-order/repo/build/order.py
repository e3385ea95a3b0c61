from .errors import BuildError


def build_order(needs):
    order = []

    def visit(target):
        if target not in needs:
            raise BuildError(f"unknown target {target}")
        if target in order:
            return
        for needed in needs[target]:
            visit(needed)
        order.append(target)

    for target in needs:
        visit(target)
    return order
