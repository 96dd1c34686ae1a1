"""Ways to fill and to look into notebooks."""
import json
import shutil

from harness import FIXTURES, Project

V1 = FIXTURES / "v1"
V2 = FIXTURES / "v2"
PARTS = {
    "input_set_file",
    "part",
    "input",
    "warning",
    "tool",
    "stream",
    "case",
    "counter",
    "sample",
    "region",
    "region_sample",
    "profile_function",
    "profile_call",
    "profile_figure",
    "profile_finding",
    "profile_line",
    "profile_total",
    "profile_stack",
    "profile_span",
}


def neighbour(project, name):
    """Another folder outside git, with the same home."""
    return Project(project.path.parent / name, project.home)


def place_notebook(project, source=V1 / "notebook.db"):
    shutil.rmtree(project.notebook.parent, ignore_errors=True)
    project.notebook.parent.mkdir()
    shutil.copyfile(source, project.notebook)


def import_times(project, times, *options):
    """Stores a run with exactly these milliseconds, and returns its id."""
    project.write("../times.csv", "time (ms)\n" + "".join(f"{time}\n" for time in times))
    benchmark = () if "-b" in options else ("-b", "sort")
    return project.json("import", "../times.csv", *benchmark, *options)["id"]


def exported(project, *options):
    return [json.loads(line) for line in project.bb("export", *options).stdout.split("\n")[:-1]]


def records(project):
    """Each record with its parts, in an order that does not depend on the notebook."""
    groups = []
    for line in project.bb("export").stdout.split("\n")[:-1]:
        if json.loads(line)["type"] in PARTS:
            groups[-1].append(line)
        else:
            groups.append([line])
    return sorted(groups)


def log_ids(project, *options):
    return [entry["id"] for entry in project.json("log", *options)["entries"]]


def assert_sound(project):
    assert project.sql("PRAGMA integrity_check") == [("ok",)]
    assert project.sql("PRAGMA foreign_key_check") == []
