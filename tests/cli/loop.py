"""A benchmark whose cost is a figure that it prints, so that no verdict depends on the clock."""

FIGURE = ("--metric", "cost=cost ([0-9]+)", "--judge", "cost")


def program(cost, answer="42", extra=""):
    return f"echo {answer}\necho cost {cost} >&2\n{extra}"


def start(project, *options):
    """Commits the program at a cost of 100, and measures it as r1."""
    project.write("work.sh", program(100))
    project.write("other.txt", "one\n")
    project.commit("Start")
    project.bb("run", "work", "-n", 6, *FIGURE, *options, "--", "sh", "work.sh")
    return project


def experiment(project, text, *options, hypothesis=(), **run):
    project.bb("hypothesis", "It helps", *hypothesis)
    if text is not None:
        project.write("work.sh", text)
    return project.json("run", "-n", 6, *options, **run)
