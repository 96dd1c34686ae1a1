"""Tab is pressed in real shells, and a stand-in for `benchbook` then shows the finished line."""
import pexpect
import pytest

from harness import BENCHBOOK, PATIENCE

SHELLS = {
    "bash": ("bash --norc", "source ./script"),
    "zsh": ("zsh -f", "autoload compinit; compinit -u -D; source ./script"),
    "fish": ("fish --no-config", "source ./script"),
}
AWKWARD = "two words $(touch ran)"
LINES = [
    ("hypo", "hypothesis"),
    ("help vers", "help|versus"),
    ("run --warm", "run|--warmup"),
    ("log --format mark", "log|--format|markdown"),
    ("log --format=ht", "log|--format=html"),
    ("report -b wor", "report|-b|words"),
    ("run wor", "run|words"),
    ("show base", "show|baseline"),
    ("show e", "show|e1"),
    ("compare r1 tun", "compare|r1|tuned:fast"),
    ("show tuned:f", "show|tuned:fast"),
    ("show tw", f"show|{AWKWARD}"),
    ("run --against mai", "run|--against|main"),
    ("run --inputs=sma", "run|--inputs=small"),
    ("inputs sma", "inputs|small"),
    ("inputs small READ", "inputs|small|README"),
    ("import READ", "import|README"),
    ("run --input=READ", "run|--input=README"),
    ("--notebook other.db show -b els", "--notebook|other.db|show|-b|elsewhere"),
]


@pytest.mark.parametrize("shell", SHELLS)
def test_commands_options_benchmarks_refs_and_files_complete(repo, shell):
    repo.bb("run", "words", "-n", "1", "--label", "tuned:fast", "--", "true")
    repo.bb("run", "-n", "1", "--label", AWKWARD)
    repo.bb("hypothesis", "A guess")
    repo.bb("inputs", "small", "README")
    repo.bb("run", "elsewhere", "--notebook", "other.db", "-n", "1", "--", "true")
    repo.bb("completions", shell, "-o", "script")
    repo.script(
        "bin/benchbook",
        f'[ "$1" != complete ] || exec "{BENCHBOOK}" "$@"\nIFS="|"; echo "GOT[$*]END"',
    )
    start, load = SHELLS[shell]
    env = {**repo.env, "PATH": f"{repo.path}/bin:{repo.env['PATH']}", "TERM": "dumb"}
    with pexpect.spawn(start, cwd=repo.path, env=env, encoding="utf-8", timeout=PATIENCE) as child:
        child.sendline(f"{load}; benchbook ready")
        child.expect_exact("GOT[ready]END")
        for typed, finished in LINES:
            child.sendline(f"benchbook {typed}\t")
            child.expect(r"GOT\[(.*?)\]END")
            assert child.match[1] == finished
    assert not (repo.path / "ran").exists()


def test_completing_creates_no_notebook(folder):
    assert "last\t" in folder.bb("complete", "--", "show", "").stdout
    assert not list(folder.path.iterdir())
