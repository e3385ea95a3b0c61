"""Calls that no test makes: the recorded ones, with one argument changed. PYTEST_DONT_REWRITE

They are made as the process ends, so that no test meets what they leave behind.
"""
import _signal as signal
import atexit
import functools
from copy import deepcopy
from itertools import islice
from time import monotonic

calling = load("understudy_call")

MOST_ORIGINS = 6
MOST_NEIGHBOURS = 80
MOST_HANGS = 2
LONGEST_ORIGIN = 1000
CALL_SECONDS = 0.25
ALL_SECONDS = 2

are_running = False
# By function, and then by the text of the arguments.
origins = {}


class Hung(BaseException):
    pass


def keep(call, number, hints):
    kept, text = origins.setdefault(number, {}), str(call.given)
    if len(kept) >= MOST_ORIGINS or text in kept or len(text) > LONGEST_ORIGIN:
        return
    token = calling.showing.set(True)
    try:
        kept[text] = (call, deepcopy((call.args, call.kwargs)), hints)
    except Exception:  # A file or a lock cannot be had twice.
        kept[text] = None
    finally:
        calling.showing.reset(token)


def beside(value, boundaries, depth=1):
    kind = type(value)
    if kind is bool:
        yield not value
    elif kind in (int, float):
        edges = [edge + step for edge in boundaries if type(edge) in (int, float) for step in (0, -1, 1)]
        yield from (kind(number) for number in [0, -1, 1, -value, value - 1, value + 1] + edges if number - number == 0)
    elif kind is str:
        yield from [""] + [edge for edge in boundaries if type(edge) is str]
    elif kind in (bytes, set, frozenset):
        yield kind()
    elif kind in (list, tuple):
        yield from (kind(), value[:1], value[::-1], value[:1] + value)
        for first in beside(value[0], boundaries, 0) if value and depth else ():
            yield kind([first]) + value[1:]
    elif kind is dict:
        yield {}
        for key in islice(value, 4 * depth):
            yield {name: item for name, item in value.items() if name != key}
            yield from ({**value, key: item} for item in beside(value[key], boundaries, 0))


def defaults_left(function, args):
    """The parameters that a call left at their defaults."""
    code, defaults = function.__code__, function.__defaults__ or ()
    names = code.co_varnames[: code.co_argcount]
    unset = names[max(len(args), getattr(code, "co_posonlyargcount", 0)) :]
    given = dict(zip(names[len(names) - len(defaults) :], defaults))
    return {**{name: given[name] for name in unset if name in given}, **(function.__kwdefaults__ or {})}


def neighbours_of(function, args, kwargs, boundaries, optional):
    def others(name, value):
        return [None] * (name in optional) + list(beside(value, boundaries))

    code = function.__code__
    names = code.co_varnames[: code.co_argcount] + (None,) * len(args)
    for index, value in enumerate(args):
        yield from ((args[:index] + (other,) + args[index + 1 :], kwargs) for other in others(names[index], value))
    for name, value in {**defaults_left(function, args), **kwargs}.items():
        yield from ((args, {**kwargs, name: other}) for other in others(name, value))


def interrupt(*_):
    raise Hung()


def has_ended(call):
    try:
        # It repeats, in case the function swallows the first.
        signal.setitimer(signal.ITIMER_REAL, CALL_SECONDS, CALL_SECONDS)
        try:
            result = call.function(*call.args, **call.kwargs)
            items = list(islice(result, calling.MOST_ITEMS)) if hasattr(type(result), "__next__") else None
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
    except BaseException as error:
        call.raised(error)
        return not isinstance(error, Hung)
    call.returned(result if items is None else items)
    return True


def calls_beside(kept):
    tried = set(kept)
    for origin, given, hints in filter(None, kept.values()):
        # The test's mocks and fixtures are gone. A call that needed them says nothing of its neighbours.
        again = calling.Call(origin.function, *deepcopy(given), lambda **_: None)
        has_ended(again)
        if again.ending != origin.ending or again.ending == "hung":
            continue
        write = functools.partial(origin.write, neighbour=True)
        for other in islice(neighbours_of(origin.function, *given, *hints), MOST_NEIGHBOURS):
            call = calling.Call(origin.function, *deepcopy(other), write)
            if str(call.given) not in tried:
                tried.add(str(call.given))
                yield call


@atexit.register
def run():
    global are_running
    are_running = True
    signal.signal(signal.SIGALRM, interrupt)
    for kept in origins.values():
        deadline, hangs = monotonic() + ALL_SECONDS / len(origins), 0
        for call in calls_beside(kept):
            hangs += not has_ended(call)
            if hangs >= MOST_HANGS or monotonic() > deadline:
                break
