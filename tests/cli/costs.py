"""pytest --costliest N: where the CPU time goes. Unlike --durations, it holds on a busy machine."""
import collections
import os

import pytest


def cpu_seconds():
    """Of this process, and of every descendant that was waited for."""
    return sum(os.times()[:4])


counted = cpu_seconds()


def pytest_addoption(parser):
    parser.addoption(
        "--costliest", type=int, default=0, metavar="N", help="show the N that take the most CPU"
    )


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    global counted
    before, counted = counted, cpu_seconds()
    (yield).get_result().cpu_seconds = counted - before


def pytest_terminal_summary(terminalreporter, config):
    count = config.getoption("costliest")
    if not count:
        return
    files, tests = collections.Counter(), collections.Counter()
    for reports in terminalreporter.stats.values():
        for report in reports:
            if hasattr(report, "cpu_seconds"):
                files[report.location[0]] += report.cpu_seconds
                tests[report.nodeid.split("[")[0]] += report.cpu_seconds
    terminalreporter.section(f"{files.total():.0f} s of CPU")
    for name, seconds in files.most_common(count) + tests.most_common(count):
        terminalreporter.line(f"{seconds:6.1f} s  {name}")
