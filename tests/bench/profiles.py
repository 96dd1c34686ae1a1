"""Large profiles: the time grows with their size and no faster, and the memory stays in bounds."""
import itertools
import random

from bench import BENCHBOOK, alternate

MB = 1000 * 1000


def walks(chance):
    """Stacks of 5,000 functions in any order, so that nearly every call is a new one."""
    while True:
        frames = [f"fn{chance.randrange(5000)}" for _ in range(chance.randint(5, 30))]
        yield f"main;{';'.join(frames)} {chance.randint(1, 99)}\n"


def leaves(chance):
    """Each stack ends in a function of its own."""
    for i in itertools.count():
        yield f"main;m{i % 999};leaf{i} {chance.randint(1, 99)}\n"


def callgrind(chance):
    yield "events: Ir\n"
    for i in itertools.count():
        costs = "".join(f"+{chance.randint(1, 3)} {chance.randint(1, 9999)}\n" for _ in range(9))
        call = f"cfn=function{chance.randint(0, i)}\ncalls=3 1\n* 1\n"
        yield f"fl=file{i}.c\nfn=function{i}\n1 4\n{costs}{call}"


def perf_script(chance):
    for i in itertools.count():
        frames = [f"\t  4005d0 fn{chance.randrange(5000)}+0x1a (/bin/a)\n" for _ in range(12)]
        yield f"a 1 {i}.5: 1000 cpu-clock:\n{''.join(frames)}\n"


SHAPES = {
    "folded stacks of 5,000 functions": walks,
    "folded stacks, each with a new function": leaves,
    "callgrind": callgrind,
    "`perf script`": perf_script,
}


def write(bench, shape, size):
    path = bench.home / f"{shape.__name__}-{size}"
    with path.open("w") as file:
        for piece in shape(random.Random(1)):
            size -= file.write(piece)
            if size <= 0:
                return path


def measure(bench, rounds=5):
    def afresh(measure_one, path):
        """Reads, stores and prints it, with a notebook that holds nothing else."""
        bench.notebook.unlink(missing_ok=True)
        bench.bb("run", "-n", "1", "--", "true")
        return measure_one(BENCHBOOK, "profile", "--from", path)

    for name, shape in SHAPES.items():
        small, large = write(bench, shape, 2 * MB), write(bench, shape, 20 * MB)
        times = alternate(
            rounds,
            small=lambda path=small: afresh(bench.seconds, path),
            large=lambda path=large: afresh(bench.seconds, path),
        )
        work = f"`profile --from`, 20 MB of {name}"
        bench.ratio(work, times["large"], times["small"], "2 MB", 13)
        if name.startswith("folded"):
            bench.memory(work, afresh(bench.peak_mib, large), 200)
