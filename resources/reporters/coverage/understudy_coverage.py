"""Writes down the lines that the tests execute. PYTEST_DONT_REWRITE"""
import os
import sys
import threading

HERE = os.path.dirname(__file__)
WORK = os.environ["UNDERSTUDY_WORK"] + "/"

output = open(os.path.join(HERE, "executed"), "ab", 0)
seen = set()
imports = 0


def on_call(frame, _event, _arg):
    global imports
    code = frame.f_code
    if code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__":
        imports += 1
        return on_import
    is_own = code.co_filename.startswith(WORK) and "-packages/" not in code.co_filename
    return on_line if is_own and not imports else None


def on_import(_frame, event, _arg):
    global imports
    imports -= event == "return"
    return on_import


def on_line(frame, event, _arg):
    place = (frame.f_code.co_filename, frame.f_lineno)
    if event == "line" and place not in seen:
        seen.add(place)
        # At once, since a test that hangs may be killed.
        output.write(("%s:%d\n" % place).encode())
    return on_line


def trace():
    global imports
    before, imports = sys.gettrace(), 0

    def stop():
        sys.settrace(before)
        threading.settrace(None)

    threading.settrace(on_call)
    sys.settrace(on_call)
    return stop


load("understudy_running").on_each_test(trace)
