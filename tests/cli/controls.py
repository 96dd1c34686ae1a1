"""For tests of the control, in which each side leaves a word in a log outside the repository."""
from harness import codes

C_PROGRAM = """#include <stdio.h>
int main(void) {
    FILE *log = fopen("%s", "a");
    return fprintf(log, "%s\\n") < 0;
}
"""


def heard(log):
    words = set(log.read_text().split())
    log.unlink()
    return words


def experiment(repo, log, edit, *options):
    """Opens a hypothesis, lets `edit` change the code, and runs."""
    repo.bb("hypothesis", "it is faster")
    edit()
    log.unlink(missing_ok=True)
    return repo.json("run", "-n", 6, *options)


def is_controlled(run):
    return run["comparison"]["controlled"] and "no-control" not in codes(run)
