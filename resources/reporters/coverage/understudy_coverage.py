"""Runs only the wanted tests, and writes down the lines that they execute. PYTEST_DONT_REWRITE"""
import atexit
import os
import sys
import threading

HERE = os.path.dirname(__file__)
WORK = os.environ["UNDERSTUDY_WORK"] + "/"
# Set while a test runs, so that a program which it starts is traced too.
IN_TEST = "UNDERSTUDY_IN_TEST"

with open(os.path.join(HERE, "wanted"), encoding="utf-8") as wanted:
    FILES, IDS = map(set, zip(*(line.rstrip("\n").split("\t", 1) for line in wanted)))
output = open(os.path.join(HERE, "executed"), "ab", 0)
seen = set()
imports = 0
is_tracing = False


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
    """Returns the function that ends it."""
    global imports, is_tracing
    if is_tracing:
        return lambda: None
    before, imports, is_tracing = sys.gettrace(), 0, True

    def stop():
        global is_tracing
        sys.settrace(before)
        threading.settrace(None)
        os.environ.pop(IN_TEST, None)
        is_tracing = False

    os.environ[IN_TEST] = "1"
    threading.settrace(on_call)
    sys.settrace(on_call)
    return stop


def attach_unittest(unittest):
    add_test, run = unittest.BaseTestSuite.addTest, unittest.TestCase.run

    def add_wanted(self, test):
        if is_tracing or not isinstance(test, unittest.TestCase) or test.id() in IDS:
            add_test(self, test)

    def run_traced(self, *args, **kwargs):
        stop = trace()
        try:
            return run(self, *args, **kwargs)
        finally:
            stop()

    unittest.BaseTestSuite.addTest, unittest.TestCase.run = add_wanted, run_traced


def attach_pytest(config):
    get_config = config.get_config

    def get_config_with_plugin(*args, **kwargs):
        made = get_config(*args, **kwargs)
        if not is_tracing:
            made.pluginmanager.register(PytestPlugin(), "understudy-coverage")
        return made

    config.get_config = get_config_with_plugin


class PytestPlugin:
    def pytest_make_collect_report(self, collector):
        """Files with no wanted test are not even imported."""
        from _pytest.reports import CollectReport

        if type(collector).__name__ == "Module":
            if os.path.join(str(collector.config.rootdir), collector.nodeid)[len(WORK) :] not in FILES:
                return CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.nodeid in IDS]

    def pytest_runtest_logstart(self):
        self.stop = trace()

    def pytest_runtest_logfinish(self):
        self.stop()


if IN_TEST in os.environ:
    atexit.register(trace())
