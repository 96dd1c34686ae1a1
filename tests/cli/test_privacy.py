"""What leaves the clone: untracked files and secret --env values."""
import json
import random
import shutil

import pytest

from harness import Project, codes
from notebooks import exported, records

FORMATS = ["text", "markdown", "json", "csv", "html"]
TOKEN = "t0ken-4f9a77c1"


@pytest.fixture
def work(repo):
    """A benchmark that reads the files in `wanted`. It has run once, and has a hypothesis."""
    repo.write("wanted", "README\n")
    repo.write("work.sh", 'while read -r name; do cat "$name"; done <wanted >/dev/null\n')
    repo.commit("Work")
    repo.bb("run", "work", "-n", 2, "--", "sh", "work.sh")
    repo.bb("hypothesis", "It can be faster")
    return repo


def measure(work, files, read=()):
    for name, content in files.items():
        work.write(name, content)
    work.write("wanted", "".join(f"{name}\n" for name in ["work.sh", *read]))
    return work.json("run", "-n", 2)["id"]


def clone_of(project, name="clone"):
    clone = Project(project.path.parent / name, project.path.parent / f"{name}-home")
    clone.git("clone", "-q", "--no-local", project.path, ".")
    return clone


def send(sender, receiver, *options):
    receiver.bb("import", "-", input=sender.bb("export", *options).stdout)


def patches(project, *options):
    return [line["patch"] for line in exported(project, *options) if line["type"] == "patch"]


def sent_code(project, *options):
    """Each thing that is sent on with code in it."""
    return [project.bb("export", *options), project.bb("report", "--format", "html", *options)]


def as_release_1(project):
    project.sql("UPDATE runs SET files_read = NULL, files_untracked = NULL")


@pytest.mark.parametrize("old", [False, True])
def test_files_that_nothing_read_are_named_and_stay_home(work, old):
    names = ["diary.txt", ".aws/credentials", "a b/c b/d", 'q"uo\\te', "café", "two\nlines"]
    measure(work, {name: "PRIVATE\n" for name in names})
    if old:
        as_release_1(work)
    for done in [*sent_code(work), work.bb("diff", "e1", "--format", "html")]:
        assert "PRIVATE" not in done.stdout and "+work.sh" in done.stdout
        assert "[files-withheld]" in done.stderr
        assert all(name.replace("\n", "\\n") in done.stderr for name in names)
    for done in [*sent_code(work, "--with-untracked"), work.bb("diff", "e1")]:
        assert done.stdout.count("+PRIVATE") == len(names) and "files-withheld" not in done.stderr


def test_a_file_that_was_read_goes_unless_it_looks_like_a_secret(work):
    noise = random.Random(1).randbytes(3000)
    plain = {
        "lexer.c": "int token = next_token();\nkey = value\nif (password == given) {}\n",
        "table.bin": b"\0" + noise,
        "settings.yml": "max_tokens: 512\nurl: http://localhost:80/a@b\npassword: ${PASSWORD}\n",
    }
    secret = {
        "prod.env": "A=1\n",
        ".kube/config": "a\n",
        "deploy": "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n",
        "db.yml": "user: me\npassword: hunter\n",
        "app.json": '{"apiKey": "abcdef", "n": 1}\n',
        "url.txt": "postgres://me:hunter@db/main\n",
        "gh.txt": "ghp" + "_" + "a1" * 18 + "\n",
        "wide.ini": "DB_PASSWORD=hunter\r\n".encode("utf-16"),
        "store.bin": noise + b"\0\nAPI_TOKEN=abcdef\n" + noise,
    }
    measure(work, plain | secret, read=[*plain, *secret])
    (patch,) = patches(work)
    assert patch.startswith("".join(f"# withheld: {name}\n" for name in sorted(secret)) + "diff")
    clone = clone_of(work)
    clone.git("apply", "-", input=patch)
    assert clone.git("ls-files", "--others").split() == sorted(plain)
    assert (clone.path / "table.bin").read_bytes() == plain["table.bin"]
    page = work.bb("report", "--format", "html").stdout
    assert "next_token" in page and "hunter" not in page


@pytest.mark.parametrize("old", [False, True])
def test_git_add_lets_a_file_out_but_not_a_secret_that_it_once_held(work, old):
    measure(work, {"test.env": "FIXTURE\n", "new.c": "DRAFT\n", "conf": "password=hunter2\n"})
    if old:
        as_release_1(work)
    work.write("new.c", "final\n")
    work.write("conf", "password=\n")
    work.git("add", ".")
    for done in sent_code(work):
        assert "FIXTURE" in done.stdout and "DRAFT" in done.stdout and "hunter2" not in done.stdout


def test_a_file_that_was_staged_when_measured_goes_even_after_it_is_discarded(work):
    work.write("new.c", "STAGED\n")
    work.git("add", "new.c")
    measure(work, {})
    work.git("reset", "--hard")
    clone = clone_of(work)
    send(work, clone)
    for done in sent_code(work) + sent_code(clone):
        assert "STAGED" in done.stdout and "files-withheld" not in done.stderr


@pytest.mark.parametrize("old", [False, True])
def test_a_file_that_was_taken_out_of_the_index_is_untracked(work, old):
    work.git("rm", "--cached", "README")
    measure(work, {"README": "PRIVATE\n"})
    if old:
        as_release_1(work)
    assert not any("PRIVATE" in done.stdout for done in sent_code(work))


@pytest.mark.parametrize("committed", ["before", "after"])
def test_a_rename_shows_nothing_of_an_untracked_file_at_either_end(work, committed):
    lines = "".join(f"line {number}\n" for number in range(40))
    first = work.write("first", lines + "PRIVATE\n" * (committed == "after"))
    if committed == "before":
        work.commit("An example")
    work.bb("conclude", "--discard")
    work.bb("run", "-n", 2)
    work.bb("hypothesis", "A rename")
    first.unlink()
    work.write("second", lines + "PRIVATE\n" * (committed == "before"))
    if committed == "after":
        work.commit("Publish it")
    work.bb("run", "-n", 2)
    own = work.bb("diff", "e2").stdout
    assert "rename to second" in own and "PRIVATE" in own
    assert not any("PRIVATE" in done.stdout for done in sent_code(work))


@pytest.mark.parametrize("old", [False, True])
def test_untracked_files_of_a_submodule_stay_home(work, old):
    library = Project(work.path.parent / "library", work.home)
    library.git("init", "-q")
    library.write("lib.c", "old\n")
    library.commit("A library")
    work.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.path, "lib")
    work.commit("Use it")
    measure(work, {"lib/lib.c": "EDITED\n", "lib/notes": "PRIVATE\n"})
    if old:
        as_release_1(work)
    for done in sent_code(work):
        assert "EDITED" in done.stdout and "PRIVATE" not in done.stdout
        assert "lib/notes" in done.stderr
    work.git("add", "notes", cwd="lib")
    assert all("PRIVATE" in done.stdout for done in sent_code(work))


def test_a_snapshot_that_is_named_as_a_revision_is_still_one(work):
    snapshot = work.json("show", measure(work, {"diary": "PRIVATE\n"}))["code"]["snapshot"]
    (work.path / "diary").unlink()
    work.bb("conclude", "--discard")
    work.bb("hypothesis", "Without the diary", "--before", snapshot)
    work.bb("run", "-n", 2)
    assert "-PRIVATE" in work.bb("diff", "e2").stdout
    for done in [*sent_code(work), work.bb("diff", snapshot, "--format", "markdown")]:
        assert "PRIVATE" not in done.stdout


@pytest.mark.parametrize("has_commit", [False, True])
def test_a_patch_that_came_with_an_import_is_withheld_from_as_well(work, has_commit):
    measure(work, {"diary": "PRIVATE\n"})
    other = clone_of(work) if has_commit else Project(work.path.parent / "other", work.home)
    send(work, other, "--with-untracked")
    assert "PRIVATE" in other.bb("diff", "e1").stdout
    for done in sent_code(other):
        assert "PRIVATE" not in done.stdout and "+work.sh" in done.stdout


def test_text_that_an_external_diff_left_in_a_patch_stays_home(work):
    measure(work, {})
    (patch,) = patches(work)
    stray = "Submodule lib 1234567..89abcde:\nnotes\n# PRIVATE\ndiff --git n n\n+PRIVATE\n"
    work.sql("INSERT INTO patches SELECT snapshot, ? FROM runs WHERE dirty", patch + stray)
    done = work.bb("export")
    assert "PRIVATE" not in done.stdout and "+work.sh" in done.stdout
    assert "files-withheld" in done.stderr


@pytest.mark.parametrize("only_that_file", [False, True])
def test_a_patch_that_lacks_files_is_never_taken_for_the_whole_code(work, only_that_file):
    work.write("diary", "PRIVATE\n")
    if not only_that_file:
        work.write("README", "edited\n")
    work.bb("run", "-n", 2)
    clone = clone_of(work)
    send(work, clone)
    change = clone.json("diff", "e1")
    assert change["patch"].startswith("# withheld: diary\n") and codes(change) == ["files-withheld"]
    assert ("+edited" in change["patch"]) != only_that_file
    assert "# withheld: diary" in clone.bb("report", "--format", "html").stdout
    assert "files-withheld" in clone.bb("export", "--with-untracked").stderr
    # In a copy, since the run would count for e1.
    copy = Project(shutil.copytree(clone.path, clone.path.with_name("copy")), clone.home)
    assert "files-withheld" in codes(copy.json("run", "--yes", "-n", 2, "--against", "r3"))
    same_code = "SELECT id FROM runs WHERE tree = (SELECT tree FROM runs WHERE id = 3)"
    assert copy.sql(same_code) == [(3,)]
    for options in [["--with-untracked"], []]:
        send(work, clone, *options)
        change = clone.json("diff", "e1")
        assert "+PRIVATE" in change["patch"] and codes(change) == []


def test_an_export_merged_back_changes_nothing(work):
    work.bb("run", "-n", 2, "--env", "API_TOKEN=older-1234")
    work.bb("run", "-n", 2, "--env", f"API_TOKEN={TOKEN}")
    measure(work, {"diary": "PRIVATE\n"})
    tables = ["benchmarks", "definitions", "runs", "warnings"]

    def state():
        rows = [work.sql(f"SELECT * FROM {table}") for table in tables]
        return rows, records(work), patches(work, "--with-untracked"), work.json("diff", "e1")

    before = state()
    send(work, work)
    assert state() == before and "PRIVATE" in before[2][0]


def test_a_rescue_file_is_as_discreet_as_an_export(work):
    work.write("diary", "PRIVATE\n")
    lock = f"sqlite3 {work.notebook} 'ALTER TABLE samples RENAME TO gone' || true"
    options = ["--no-control", "--env", f"API_TOKEN={TOKEN}", "--prepare", lock]
    done = work.bb("run", "-n", 2, *options, status=4)
    (rescue,) = work.home.glob(".local/state/benchbook/benchbook-rescue-*")
    text = rescue.read_text()
    assert "withheld: diary" in text and "PRIVATE" not in text and TOKEN not in text
    assert "files-withheld" in done.stderr


@pytest.mark.parametrize(
    "variable, is_secret",
    [
        ("GITHUB_TOKEN=abc", True),
        ("PGPASSWORD=postgres", True),
        ("db_pass=1", True),
        ('AWS_SECRET_ACCESS_KEY=it\'s a "b"', True),
        ("TLS_KEY=line one\nline two", True),
        ("DATABASE_URL=postgres://me:hunter@db/main", True),
        ("MAX_TOKENS=512", False),
        ("KEY_SIZE=256", False),
        ("SORT_KEY=name", False),
        ("MONKEY=yes", False),
        ("API_TOKEN=", False),
    ],
)
def test_which_values_are_masked(repo, variable, is_secret):
    repo.bb("run", "postgres", "-n", 1, "--env", variable, "--", "echo", "postgres")
    clone = clone_of(repo)
    send(repo, clone)
    repo.bb("save")
    saved = json.loads(repo.read("benchbook.json"))["benchmarks"]["postgres"]
    for definition in [saved, clone.json("show", "r1")["definition"]]:
        assert definition["env"] == [variable.split("=")[0] if is_secret else variable]
        assert definition["command"] == ["echo", "postgres"]
    assert repo.json("show", "r1")["definition"]["env"] == [variable]


@pytest.mark.parametrize("value", [TOKEN, 'it\'s "$x" zq7w...'])
def test_no_page_holds_a_secret_value(work, value):
    tail = value[-7:-3]
    pages = [work.bb("run", "-n", 2, "--json", "--env", f"API_TOKEN={value}", "--", "echo", value)]
    work.bb("note", f"It was run with {value}")
    work.bb("conclude", "--keep")
    work.bb("hypothesis", "No token is needed")
    work.write("README", f"try {value}\n")
    work.bb("run", "-n", 2, "--env=", "--", "true")
    pages.append(work.bb("conclude", "--discard"))
    assert "--env=" in pages[-1].stdout
    pages += [work.bb("export"), work.bb("show", "r3", "--format", "html")]
    pages.append(work.bb("versus", "-n", 2, "--env", f"API_TOKEN={value}", "true", "true 1"))
    for words in [["report", "--all"], ["log"], ["compare", "r1", "r3"], ["check", "work"]]:
        pages += [work.bb(*words, "--format", form, status=None) for form in FORMATS]
    for page in pages:
        assert page.stdout and tail not in page.stdout + page.stderr, page.args
    assert tail in work.bb("show", "r3").stdout and tail in work.bb("diff", "e2").stdout


@pytest.mark.parametrize("value", [TOKEN, "swordfish"])
@pytest.mark.parametrize("given", ["typed", "from the environment", "stored by release 1"])
def test_what_a_failed_command_printed_is_masked(repo, value, given):
    repo.script("fail", 'test -e ran && echo "refused $PASSWORD" >&2 && exit 1; touch ran')
    variable = "PASSWORD" if given == "from the environment" else f"PASSWORD={value}"
    env = {"PASSWORD": value}
    repo.bb("run", "-n", 2, "--env", variable, "--", "./fail", env=env, status=3)
    if given == "stored by release 1":
        repo.sql("UPDATE runs SET failure = replace(failure, '{env:PASSWORD}', ?)", value)
        assert value in repo.bb("show", "r1").stdout
    for done in [repo.bb("export"), repo.bb("show", "r1", "--format", "markdown")]:
        assert "refused" in done.stdout and value not in done.stdout


@pytest.mark.parametrize("way", ["export", "save"])
def test_the_receivers_environment_supplies_a_masked_value(repo, log, way):
    repo.script("work", f'echo "$API_TOKEN $1" >>{log}')
    repo.commit("Work")
    options = ["--env", f"API_TOKEN={TOKEN}", "--build", f"./work 'built-{TOKEN}'"]
    repo.bb("run", "work", "-n", 1, *options, "--", "./work", f"--token={TOKEN}")
    if way == "save":
        assert "API_TOKEN" in repo.bb("save").stderr and TOKEN not in repo.read("benchbook.json")
        repo.commit("Save it")
    clone = clone_of(repo)
    if way == "export":
        send(repo, clone)

    def seen(project, *words, **options):
        log.write_text("")
        project.bb("run", "work", "-n", 2, *words, **options)
        return set(log.read_text().splitlines())

    for words in [[], ["--env", "OTHER=1"]]:
        assert "API_TOKEN" in clone.bb("run", "work", "--yes", *words, status=2).stderr
        assert seen(clone, "--yes", *words, status=2) == set()
    mine = {"my own --token=my own", "my own built-my own"}
    assert seen(clone, "--yes", env={"API_TOKEN": "my own"}) == mine
    assert seen(clone, "--env", "API_TOKEN=my own", "--against", "r1", "--yes") == mine
    assert f"{TOKEN} --token={TOKEN}" in seen(repo)


def test_a_mask_that_nothing_can_fill_is_refused(repo):
    options = ["--env", f"API_TOKEN={TOKEN}", "--param", f"with={TOKEN}"]
    repo.bb("run", "-n", 1, *options, "--", "echo", "{with}")
    clone = clone_of(repo)
    send(repo, clone)
    assert "masked" in clone.bb("run", "--yes", env={"API_TOKEN": "mine"}, status=2).stderr


def test_save_keeps_a_value_that_the_file_already_shares(repo):
    entry = {"command": ["true"], "env": ["DB_PASSWORD=for-tests"]}
    repo.write("benchbook.json", json.dumps({"version": 1, "benchmarks": {"work": entry}}))
    repo.bb("run", "work", "-n", 1, "--env", "DB_PASSWORD=for-tests", "--env", f"TOKEN={TOKEN}")
    repo.bb("save")
    saved = json.loads(repo.read("benchbook.json"))["benchmarks"]["work"]
    assert saved["env"] == ["DB_PASSWORD=for-tests", "TOKEN"]
    repo.bb("run", "-n", 1)
