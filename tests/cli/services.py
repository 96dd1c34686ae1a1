"""Stand-ins for GitHub and GitLab, which run the script lines of the recipes in contrib/ci."""
import functools
import json
import re
import shutil
from pathlib import Path

import yaml

from harness import BENCHBOOK, ROOT, Project

RECIPES = ROOT / "contrib" / "ci"
GITHUB, GITHUB_MATRIX, GITLAB, GITLAB_PARALLEL = (
    yaml.safe_load((RECIPES / f"{name}.yml").read_text())
    for name in ("github-actions", "github-matrix", "gitlab-ci", "gitlab-parallel")
)
BOT = "github-actions[bot]"
# Runs if a shell ever reads it, and is still a legal name for a branch.
HOSTILE = "x$(touch${IFS}$HOME/ran)`touch${IFS}$HOME/ran`'\";"

# `gh api` for the comments of pull request 7, two to a page.
GH = """#!/usr/bin/python3 -S
import argparse, json, os, subprocess, sys
parser = argparse.ArgumentParser()
for name in ("api", "path", "--jq", "--method", "--raw-field"):
    parser.add_argument(name)
for name in ("--paginate", "--silent"):
    parser.add_argument(name, action="store_true")
call = parser.parse_args()
store = os.environ["HOME"] + "/comments"
comments = json.load(open(store))
path = call.path.removeprefix("repos/us/project/issues/")
method = call.method or "GET"
if method == os.environ.get("REFUSE") or not os.environ.get("GH_TOKEN"):
    sys.exit("HTTP 403")
if (method, path) == ("GET", "7/comments"):
    for at in range(0, len(comments) if call.paginate else 1, 2):
        page = json.dumps(comments[at : at + 2])
        subprocess.run(["jq", "-r", call.jq], input=page, text=True, check=True)
    sys.exit()
key, body = call.raw_field.split("=", 1)
assert key == "body" and len(body.encode().decode()) <= 65536
if (method, path) == ("POST", "7/comments"):
    comments.append({"id": len(comments), "user": {"login": "github-actions[bot]"}, "body": body})
else:
    assert method == "PATCH"
    comments[int(path.removeprefix("comments/"))]["body"] = body
json.dump(comments, open(store, "w"))
"""


def evaluate(expression, values):
    """What the recipes use of both services' expressions. An unknown name is empty."""
    words = {"&&": "and", "||": "or", "!": "not", "==": "==", "cancelled()": "False"}
    tokens = re.findall(r"""'[^']*'|"[^"]*"|&&|\|\||==|!|[^\s!]+""", expression)
    python = (words.get(t) or (t if t[0] in "'\"" else repr(values.get(t, ""))) for t in tokens)
    return eval(" ".join(python))


def expand(text, values):
    return re.sub(r"\$\{\{(.*?)\}\}", lambda found: str(evaluate(found[1], values)), text)


def gitlab_allows(rules, variables):
    values = {f"${name}": value for name, value in variables.items()}
    matching = (rule for rule in rules if "if" not in rule or evaluate(rule["if"], values))
    return next(matching, {"when": "never"}).get("when") != "never"


def gitlab_lines(script):
    """GitLab flattens the list that an anchor brings in."""
    return [line for item in script for line in (item if isinstance(item, list) else [item])]


class Runner(Project):
    """A fresh machine, with benchbook installed and `sha` checked out from the bare `remote`."""

    def __init__(self, top, remote, sha, depth):
        super().__init__(top / "checkout", top / "home")
        self.sha = sha
        self.env = {k: v for k, v in self.env.items() if not k.endswith(("_NAME", "_EMAIL"))}
        self.env["PATH"] = f"{top}/bin:{self.env['PATH']}"
        # The tests' changes show in the output, so that no verdict hangs on a time.
        lenient = '[ "$2" != --all ] || set -- "$@" -n 6 --max-slowdown 100000%'
        self.script("../bin/benchbook", f'{lenient}\nexec {BENCHBOOK} "$@"')
        self.artifacts = top.parent / "artifacts"  # the service's store, which all runners share
        self.artifacts.mkdir(exist_ok=True)
        self.script("../bin/sudo", 'echo "$@" >>"$HOME/sudo"; exit "${SUDO_STATUS:-0}"')
        self.write("../bin/gh", GH).chmod(0o755)
        self.comments = []
        self.git("init", "-q")
        self.git("remote", "add", "origin", remote.as_uri())
        self.git(
            "fetch", "-q", "--no-tags", *([f"--depth={depth}"] if depth else []), "origin", sha
        )
        self.git("checkout", "-q", "--detach", sha)
        self.bash = functools.partial(self.call, "bash", "-eo", "pipefail", "-c", status=None)

    def use(self, action, inputs):
        """The artifact actions. The checkout has been made already."""
        if action.startswith("actions/upload-artifact@") and Path(inputs["path"]).exists():
            (self.artifacts / inputs["name"]).mkdir(exist_ok=inputs["overwrite"] == "True")
            shutil.copy(inputs["path"], self.artifacts / inputs["name"])
        elif action.startswith("actions/download-artifact@"):
            assert inputs["merge-multiple"] == "True"
            for artifact in self.artifacts.glob(inputs["pattern"]):
                shutil.copytree(artifact, inputs["path"], dirs_exist_ok=True)

    def github(self, event, ref, context, workflow=GITHUB, name="benchmarks"):
        """Runs the job but for its installation, and gives the status of its first failure."""
        assert event in workflow[True]  # as YAML 1.1 reads `on`
        assert workflow["defaults"]["run"]["shell"] == "bash"
        job = workflow["jobs"][name]
        values = {
            "github.event_name": event,
            "github.repository": "us/project",
            "github.workflow": workflow["name"],
            "runner.temp": str(self.home),
            "github.job": name,
            "github.token": "token",
            "strategy.job-index": 0,
            **context,
        }
        variables = {
            "GITHUB_SHA": self.sha,
            "GITHUB_REF": ref,
            "GITHUB_REPOSITORY": "us/project",
            "GITHUB_SERVER_URL": "https://example.org",
            "GITHUB_RUN_ID": "1",
            "GITHUB_STEP_SUMMARY": str(self.home / "summary"),
            "RUNNER_TEMP": str(self.home),
        }
        for key, text in {**workflow.get("env", {}), **job.get("env", {})}.items():
            variables[key] = expand(str(text), values)
        (self.home / "summary").touch()
        (self.home / "comments").write_text(json.dumps(self.comments))
        status = 0
        for step in job["steps"]:
            condition = step.get("if", "'always'").strip("${} ")
            wanted = evaluate(condition, values) and (not status or "cancelled()" in condition)
            if wanted and "with" in step:
                self.use(step["uses"], {k: expand(str(v), values) for k, v in step["with"].items()})
            if wanted and "run" in step and step["name"] != "Install benchbook":
                own = {key: expand(text, values) for key, text in step.get("env", {}).items()}
                done = self.bash(expand(step["run"], values), env={**variables, **own})
                print(step["name"], done.returncode, done.stdout, done.stderr)
                status = status or (0 if step.get("continue-on-error") else done.returncode)
        self.comments = json.loads((self.home / "comments").read_text())
        self.report = (self.home / "summary").read_text()
        return status

    def gitlab(self, variables, pipeline=GITLAB, name="benchmarks"):
        """Runs the job's `script`, and gives its status."""
        variables = {
            "CI_PIPELINE_SOURCE": "merge_request_event",
            "CI_COMMIT_SHA": self.sha,
            **variables,
        }
        job = {**pipeline.get(pipeline[name].get("extends"), {}), **pipeline[name]}
        variables |= job["variables"]
        assert gitlab_allows(job["rules"], variables)
        if "needs" in job:
            shutil.copytree(self.artifacts, self.path, dirs_exist_ok=True)
        done = self.bash("\n".join(gitlab_lines(job["script"])), env=variables)
        print(done.stdout, done.stderr)
        self.bash("\n".join(job.get("after_script", [])), env=variables)
        assert job["artifacts"]["when"] == "always"
        (pattern,) = job["artifacts"]["paths"]
        self.report = None
        for artifact in self.path.glob(pattern):
            self.report = artifact.read_text()
            shutil.copy(artifact, self.artifacts)
        return done.returncode
