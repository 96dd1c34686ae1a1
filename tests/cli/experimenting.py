"""A benchmark whose judged figure is a number in a file, so that no verdict rests on timing."""
from harness import Project

PADDING = "".join(f"# line {number}\n" for number in range(8))
JUDGED = ["--metric", "cost=cost ([0-9]+)", "--judge", "cost", "--no-output-check"]


def set_cost(project, cost):
    lines = project.read("w.sh").splitlines(keepends=True)
    project.write("w.sh", "".join(f"cost={cost}\n" if "cost=" in x else x for x in lines))


def start(project, *options):
    """Commits the program, and measures it as r1. $EXTRA stands for the machine."""
    project.git("config", "user.name", "Ada")
    project.write("w.sh", f"{PADDING}cost=100\n{PADDING}echo cost $((cost + ${{EXTRA:-0}}))\n")
    project.commit("Add the program")
    project.bb("run", "w", "-n", 2, *JUDGED, *options, "--", "sh", "w.sh")
    return project


def experiment(project, cost, *options, text="Half the work will do"):
    project.bb("hypothesis", text, *options)
    set_cost(project, cost)
    return project.json("run")


def colleague(project, name="Bob"):
    """A clone as a remote would give it, without snapshots, that has merged the notebook."""
    clone = Project(project.path.parent / name, project.path.parent / f"{name}-home")
    clone.git("clone", "-q", "--no-local", project.path, ".")
    clone.git("config", "user.name", name)
    merge(project, clone)
    return clone


def merge(source, target, *options):
    target.bb("import", "-", input=source.bb("export", *options).stdout)
