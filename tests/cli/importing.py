"""What the tests of `import` share."""


def times(run):
    """Each case's successful times, in nanoseconds."""
    return {
        case["name"]: [sample["wall_ns"] for sample in case["samples"] if not sample["failed"]]
        for case in run["cases"]
    }


def imported(project, content, *options, name="times.csv"):
    project.write(name, content)
    return project.json("import", name, *options)


def refusal(project, content, *options, name="times.csv", status=4):
    """The message for a file that must be refused without creating the notebook."""
    project.write(name, content)
    message = project.bb("import", name, *options, status=status).stderr
    assert not project.notebook.parent.exists()
    return message
