"""What a traceback leaves out: the errors behind an error, and the values where it was raised. PYTEST_DONT_REWRITE

No `repr` of the project's or a library's is ever called. It could raise, hang, or change what later tests see.
"""
import linecache
import os
import re
import time
from itertools import islice
from types import GetSetDescriptorType

WORK = os.environ.get("UNDERSTUDY_WORK", "")
MOST_CAUSES = 6
MOST_VALUES = 6
MOST_ITEMS = 6
# A text is given whole or not at all, since a part of a secret would escape its mask.
LONGEST_TEXT = 1000
PLAIN_MODULES = ("datetime", "decimal", "fractions", "pathlib", "pathlib._local", "re")
DAY = 86400


def causes(error, seen, is_member=False):
    """Each with the words that introduce it. A group's traceback has its members, but not their causes."""
    if error.__cause__ is not None:
        words, cause = "Caused by:", error.__cause__
    else:
        words, cause = "While handling:", None if error.__suppress_context__ else error.__context__
    if is_member:
        words = "The group's %s, %s" % (type(error).__name__, words.lower())
    members = list(error.exceptions) if "ExceptionGroup" in str(type(error).__mro__) else []
    for inner in [cause] + members:
        if inner is not None and id(inner) not in seen:
            seen.add(id(inner))
            if inner is cause:
                yield words, inner
            yield from causes(inner, seen, inner is not cause)


def fields_of(value):
    slot = next((vars(kind)["__dict__"] for kind in type(value).__mro__ if "__dict__" in vars(kind)), None)
    return slot.__get__(value) if type(slot) is GetSetDescriptorType else {}


def listed(items, show_item, order=list):
    first = list(islice(items, MOST_ITEMS + 1))
    return ", ".join(order(map(show_item, first[:MOST_ITEMS])) + ["..."] * (len(first) > MOST_ITEMS))


def is_now(value):
    if type(value).__name__ == "datetime":
        return value.year > 2000 and abs(value.replace(tzinfo=None).timestamp() - time.time()) < DAY
    if type(value) is float and abs(value - time.monotonic()) < 5 < value / 100:
        return True
    return type(value) in (int, float) and any(abs(value - time.time() * unit) < DAY * unit for unit in (1, 1e3, 1e9))


def show(value, depth=2):
    kind = type(value)
    inner = lambda item: show(item, depth - 1)  # noqa: E731
    if kind in (str, bytes) and len(value) > LONGEST_TEXT:
        return "<%s of length %d>" % (kind.__name__, len(value))
    if kind is int and value.bit_length() > 200:
        return "<int of %d bits>" % value.bit_length()
    if kind in (str, bytes, int, float, bool, range, type(None)) or kind.__module__ in PLAIN_MODULES:
        return "<now>" if is_now(value) else repr(value)
    if depth > 0:
        if issubclass(kind, dict):
            return "{%s}" % listed(dict.items(value), lambda pair: "%s: %s" % tuple(map(inner, pair)))
        for base, form in ((list, "[%s]"), (tuple, "(%s)")):
            if issubclass(kind, base):
                return form % listed(base.__iter__(value), inner)
        # The order of a set differs from run to run, and so would a part of it.
        if kind in (set, frozenset) and len(value) <= MOST_ITEMS:
            return "{%s}" % listed(value, inner, sorted) if value else "set()"
        fields = fields_of(value)
        if "_name_" in fields:
            return "%s.%s" % (kind.__name__, fields["_name_"])
        public = [pair for pair in islice(fields.items(), 50) if not pair[0].startswith("_")]
        if public and not callable(value) and kind.__module__ not in ("builtins", "uuid"):
            return "%s(%s)" % (kind.__name__, listed(public, lambda pair: "%s=%s" % (pair[0], inner(pair[1]))))
    return "<%s>" % kind.__name__


def own_frames(trace):
    while trace:
        file = trace.tb_frame.f_code.co_filename
        if file.startswith(WORK) and "-packages/" not in file:
            yield trace.tb_frame, trace.tb_lineno
        trace = trace.tb_next


def operands(statement):
    """What an assertion compares as it is, and so spells out itself."""
    text, count = re.sub(r"^.*?assert\w*[ (]", "", statement), 1
    while count:
        text, count = re.subn(r"[\w.]+(\([^()]*\)|\[[^][]*\])", "", text)
    return re.findall(r"[\w.]+", text)


def values(error):
    """Those of the project's innermost frame that neither the error nor the code tells, one to a line."""
    frames = list(own_frames(error.__traceback__))
    if not frames or frames[-1][0].f_code.co_name == "<module>":
        return
    frame, line = frames[-1]
    code, scope = frame.f_code, frame.f_locals
    lines = linecache.getlines(code.co_filename)
    statement = lines[line - 1]
    for more in lines[line : line + 5]:
        statement += more if statement.count("(") > statement.count(")") else ""
    above = "".join(lines[code.co_firstlineno - 1 : line])
    names = re.findall(r"(?<![\w.])(?:self\.)?[^\W\d]\w*", " ".join([statement] + re.findall(r"for (.+?) in ", above)))
    # A test's own arguments are fixtures, or are in its name.
    is_test = code.co_name.startswith("test")
    if not is_test:
        names += code.co_varnames
    said = " ".join(each for each in error.args if type(each) is str)
    if said and isinstance(error, AssertionError) and "assert" in statement:
        compared = operands(statement)
        names = [name for name in names if name not in compared]
    for name in dict.fromkeys(names):
        owner, _, key = name.rpartition(".")
        holder = fields_of(scope.get(owner)) if owner else scope
        if key not in holder or name in ("self", "cls", "_") or name.startswith("@"):
            continue
        text = show(holder[key])
        is_said = (is_test or len(text) > 5) and re.search(r"(?<![\w.])%s(?![\w.])" % re.escape(text), said)
        is_written = "%s = %s\n" % (name, text) in above.replace('"', "'") and above.count(name + " ") == 1
        if not (is_said or is_written or re.fullmatch(r"<\w+>", text)):
            yield "%s = %s" % (name, text)


def explain(error, describe):
    """The fields that a failure's record has besides its message. They are for a model, and decide nothing."""
    found = {}
    try:
        behind = islice(causes(error, {id(error)}), MOST_CAUSES)
        found["causes"] = "".join(
            "%s\n%s" % (words, describe((type(cause), cause, cause.__traceback__))) for words, cause in behind
        )
        found["values"] = "\n".join(islice(values(error), MOST_VALUES))
    except Exception:  # A test may have replaced anything.
        pass
    return found
