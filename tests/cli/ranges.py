"""A long history of a tiny program, whose cost at each commit is chosen."""
import subprocess

BUILD = 'echo "$(cat number)" >>"$BUILDS" && sh -n source && cp source program'
BENCHMARK = ["--build", BUILD, "--metric", "cost=cost ([0-9.]+)", "--judge", "cost"]
BENCHMARK += ["--", "sh", "program"]
BROKEN = "if then fi"


def import_commits(project, files_of, count):
    """Makes `count` commits the whole of main, each with the files that `files_of` gives for its
    number, and gives their ids."""
    stream = ["reset refs/heads/main\n"]
    for number in range(count):
        stream.append("commit refs/heads/main\n")
        stream.append(f"committer Test <test@example.org> {1700000000 + 60 * number} +0000\n")
        stream.append(f"data <<END\nChange {number}\nEND\ndeleteall\n")
        for name, text in files_of(number).items():
            stream.append(f"M 644 inline {name}\ndata {len(text.encode())}\n{text}\n")
    subprocess.run(
        ["git", "fast-import", "--quiet", "--force"],
        input="".join(stream).encode(),
        cwd=project.path,
        env=project.env,
        check=True,
    )
    project.git("reset", "-q", "--hard", "main")
    return project.git("rev-list", "--reverse", "main").split()


def plant(project, count, cost_of):
    """Commits whose program prints `cost_of(number)`, or is that text if it is one."""

    def files_of(number):
        cost = cost_of(number)
        source = cost if isinstance(cost, str) else f"echo cost {cost}"
        return {"source": f"{source}\n", "number": f"{number}\n", ".gitignore": "program\n"}

    project.env["BUILDS"] = str(project.home / "builds")
    return import_commits(project, files_of, count)


def built(project):
    """The numbers of the commits that were built so far, in order."""
    log = project.home / "builds"
    return [int(line) for line in log.read_text().split()] if log.exists() else []
