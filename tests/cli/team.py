"""Clones of one project, with a bare repository as their remote."""
import json

from harness import Project

RECORDS = "refs/benchbook/records"


class Team:
    def __init__(self, folder, *init_options):
        self.folder = folder
        self.remote = Project(folder / "remote.git", folder / "server")
        self.remote.git("init", "-q", "--bare", "-b", "main", *init_options)
        self.ann = Project(folder / "ann", folder / "ann-home")
        self.ann.git("init", "-q", "-b", "main", *init_options)
        self.ann.script("work", "echo 1 >/dev/null")
        self.ann.commit("Start")
        self.ann.git("remote", "add", "origin", self.remote.path)
        self.ann.git("push", "-q", "-u", "origin", "main")

    def clone(self, name, *options):
        project = Project(self.folder / name, self.folder / f"{name}-home")
        project.git("clone", "-q", *options, f"file://{self.remote.path}", ".")
        return project

    def everything(self):
        """The contents of every object that the remote has, reachable or not."""
        return self.remote.git("cat-file", "--batch-all-objects", "--batch")

    def last_push(self):
        """Its records."""
        names = self.remote.git("ls-tree", "--name-only", RECORDS).split()
        lines = "\n".join(self.remote.git("show", f"{RECORDS}:{name}") for name in names)
        return [json.loads(line) for line in lines.split("\n")][1:-1]

    def plant(self, text):
        """Adds a push that holds this text."""
        git = self.remote.git
        blob = git("hash-object", "-w", "--stdin", input=text)
        tree = git("mktree", input=f"100644 blob {blob}\t{blob}.jsonl\n")
        git("update-ref", RECORDS, git("commit-tree", "-p", RECORDS, "-m", "Planted", tree))

    def hook(self, name, body):
        return self.remote.script(f"hooks/{name}", body)


def measure(project, *options, **how):
    return project.json("run", "work", "-n", "2", "-w", "0", *options, "--", "./work", **how)


def has_commit(project, commit):
    return (
        project.call("git", "cat-file", "-e", f"{commit}^{{commit}}", status=None).returncode == 0
    )


def last_snapshot(project):
    return project.sql("SELECT snapshot FROM runs ORDER BY id DESC")[0][0]
