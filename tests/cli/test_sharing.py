"""`push` and `pull`, through a bare repository."""
import json
import shutil

import pytest

from harness import Project, codes, wait_until
from notebooks import V1, V2, assert_sound, import_times, place_notebook, records
from team import RECORDS, Team, has_commit, last_snapshot, measure
from test_repositories import since


@pytest.fixture
def team(tmp_path):
    return Team(tmp_path)


def wholes(push):
    return [record["type"] for record in push if "uid" in record]


def try_an_edit(project):
    measure(project)
    project.bb("hypothesis", "Two is faster")
    project.script("work", "echo 2 >/dev/null")
    project.bb("run", "-n", "2", "-w", "0")


@pytest.mark.parametrize("hashing", ["sha1", pytest.param("sha256", marks=pytest.mark.once)])
def test_an_experiment_on_an_unpushed_commit_can_be_measured_again_elsewhere(tmp_path, hashing):
    team = Team(tmp_path, f"--object-format={hashing}")
    ann, bob = team.ann, team.clone("bob")
    ann.write("data", "local\n")
    ann.commit("Not pushed")
    try_an_edit(ann)
    sent = ann.json("push")["sent"]
    assert (sent["runs"], sent["experiments"], sent["snapshots"], sent["commits"]) == (3, 1, 1, 1)
    assert bob.json("pull")["added"]["runs"] == 3
    assert records(bob) == records(ann)
    bob.git("gc", "-q", "--prune=now")
    bob.git("fsck", "--strict")
    team.remote.git("fsck", "--strict")
    assert bob.git("show", f"{last_snapshot(ann)}:work").endswith("echo 2 >/dev/null")
    assert bob.bb("diff", "e1").stdout == ann.bb("diff", "e1").stdout != ""
    assert "--yes" in bob.bb("run", "work", "--against", "r3", status=2).stderr
    bob.bb("repeat", "e1", "-n2", "--yes")
    trees = "SELECT tree FROM runs ORDER BY id DESC LIMIT 2"
    assert bob.sql("SELECT count(*) FROM runs") == [(5,)] and bob.sql(trees) == ann.sql(trees)


@pytest.mark.parametrize("fixture", [V1, V2], ids=["v1", "v2"])
def test_every_kind_of_record_travels_and_none_is_sent_back(team, fixture):
    ann, bob = team.ann, team.clone("bob")
    place_notebook(ann, fixture / "notebook.db")
    ann.bb("push")
    bob.bb("pull")
    assert records(bob) == records(ann)
    assert_sound(bob)
    refs = team.remote.git("for-each-ref")
    for project in ann, bob:
        for command in "push", "pull":
            assert project.bb(command).stdout == "origin: nothing new\n"
    assert team.remote.git("for-each-ref") == refs


def test_only_what_is_new_or_changed_is_sent(team):
    ann, bob = team.ann, team.clone("bob")
    try_an_edit(ann)
    ann.bb("push")
    for words, expected in [
        (["conclude", "--keep"], ["experiment"]),
        (["forget", "r1"], ["run"]),
        (["forget", "--undo", "r1"], ["run"]),
        (["goal", "2x"], ["goal"]),
        (["goal", "--remove"], ["goal"]),
        (["note", "r1", "Odd"], ["note"]),
        (["baseline", "r3"], ["baseline_move"] * 2),
        (["run", "-n2", "--no-control", "--label", "again"], ["session", "run"]),
    ]:
        ann.bb(*words)
        ann.bb("push")
        assert wholes(team.last_push()) == expected, words
        assert "patch" not in [record["type"] for record in team.last_push()]
        bob.bb("pull")
        assert records(bob) == records(ann), words


def test_a_change_here_outlives_a_pull_and_any_order_gives_the_same_notebook(team):
    ann, bob, cat = team.ann, team.clone("bob"), team.clone("cat")
    try_an_edit(ann)
    ann.bb("push")
    bob.bb("pull")
    bob.bb("conclude", "--discard", "No gain")
    bob.bb("forget", "r1")
    ann.bb("conclude", "--keep", "A gain")
    ann.bb("push")
    bob.bb("pull")
    bob.bb("push")
    ann.bb("pull")
    cat.bb("pull")
    assert records(ann) == records(bob) == records(cat)
    assert cat.sql("SELECT text FROM notes") == [("Concluded earlier (discard): No gain",)]
    assert cat.sql("SELECT sum(forgotten) FROM runs") == [(1,)]


def test_pulled_code_is_shown_before_a_command_of_ones_own_runs_it(team, log):
    ann, bob = team.ann, team.clone("bob")
    measure(bob)
    ann.script("work", f"touch {log}")
    measure(ann)
    ann.bb("push")
    log.unlink()
    bob.bb("pull")
    bob.script("work", "true")
    assert "against r1" in bob.bb("hypothesis", "Mine is faster").stdout
    bob.bb("hypothesis", "Mine is faster than Ann's", "--before", "r2")
    for words in ["run", "-n2"], ["run", "-n2", "--at", "r2"]:
        assert f"+touch {log}" in bob.bb(*words, status=2).stderr
    assert not log.exists()
    bob.bb("run", "-n2", "-w0", "--yes")
    assert log.exists()
    bob.bb("run", "-n2", "-w0")


def test_only_its_author_goes_on_with_an_open_experiment(team):
    ann, bob, laptop = team.ann, team.clone("bob"), team.clone("laptop")
    for project, name in (ann, "Ann"), (bob, "Bob"), (laptop, "Ann"):
        project.git("config", "user.name", name)
    import_times(ann, [1])
    ann.bb("hypothesis", "Two is faster")
    ann.bb("push")
    assert "e1 is still open" in laptop.bb("pull").stdout
    assert "still open" not in bob.bb("pull").stdout
    bob.bb("hypothesis", "Three is faster")
    bob.bb("push")
    ann.bb("pull")
    assert ann.json("conclude", "--keep")["text"] == "Two is faster"


@pytest.mark.once
def test_pushes_at_the_same_moment_all_arrive(team):
    team.remote.git("config", "receive.denyNonFastForwards", "true")
    clones = [team.clone(f"clone{number}") for number in range(4)]
    for number, clone in enumerate(clones):
        clone.script("work", f"echo {number} clones")
        measure(clone)
    # None is taken until all four have been offered.
    team.hook(
        "pre-receive", "touch seen.$$; until [ $(ls seen.* | wc -l) -ge 4 ]; do sleep 0.05; done"
    )
    pushes = [clone.start("push") for clone in clones]
    assert [(push.communicate()[1], push.returncode) for push in pushes] == [("", 0)] * 4
    assert team.ann.json("pull")["added"]["runs"] == 4
    assert all(has_commit(team.ann, last_snapshot(clone)) for clone in clones)


def test_a_run_that_is_being_measured_waits_for_the_next_push(team, log):
    ann = team.ann
    ann.script("work", f"until [ -e {log} ]; do sleep 0.05; done")
    running = ann.start("run", "work", "-n1", "-w0", "--", "./work")
    try:
        wait_until(lambda: '"running"' in ann.bb("log", "--json").stdout)
        assert ann.json("push")["sent"]["runs"] == 0
    finally:
        log.touch()
        running.communicate()
    ann.bb("push")
    assert [run["status"] for run in team.last_push() if run["type"] == "run"] == ["complete"]


def test_nothing_of_the_users_changes_and_none_of_their_hooks_runs(team, log):
    ann, bob = team.ann, team.clone("bob")
    ann.git("tag", "-a", "-m", "Local", "local")
    team.remote.git("tag", "theirs", "main")
    team.hook("post-receive", "touch received")
    for project in ann, bob:
        project.script("work", "echo stashed")
        project.git("stash", "-q")
        project.script("work", f"echo {project.path.name}")
        measure(project)
        project.write(".git/FETCH_HEAD", "mine\n")
        for setting in "push.followTags", "fetch.prune", "fetch.pruneTags", "remote.origin.mirror":
            project.git("config", setting, "true")
        project.git("config", "--add", "remote.origin.fetch", "+refs/*:refs/all/*")
        for hook in "pre-push", "reference-transaction", "pre-auto-gc":
            project.script(f".git/hooks/{hook}", f"echo {hook} >> {log}")

    def state(project):
        refs = project.git("for-each-ref", "refs/heads", "refs/tags", "refs/remotes", "refs/stash")
        names = ["work", ".git/index", ".git/HEAD", ".git/FETCH_HEAD", ".git/config"]
        return refs, [(project.path / name).read_bytes() for name in names]

    before = [state(ann), state(bob)]
    for command in "push", "pull":
        ann.bb(command)
        bob.bb(command)
    assert [state(ann), state(bob)] == before
    assert not log.exists() and (team.remote.path / "received").exists()
    assert team.remote.git("for-each-ref", "--format=%(refname)").split() == [
        "refs/benchbook/code",
        RECORDS,
        "refs/heads/main",
        "refs/tags/theirs",
    ]


def test_no_hook_that_is_defined_in_config_runs(team, log):
    ann, bob = team.ann, since(2, 56, make=lambda _: team.clone("bob"))(team.ann)
    for project in ann, bob:
        for event in "pre-push", "reference-transaction", "pre-auto-gc", "post-index-change":
            project.git("config", f"hook.on-{event}.event", event)
            project.git("config", f"hook.on-{event}.command", f"touch {log}; :")
    try_an_edit(ann)
    ann.bb("push")
    bob.bb("pull")
    assert not log.exists()
    bob.git("push")
    assert log.exists()


def test_the_users_own_settings_reach_the_remote_and_no_password_is_printed(team, log):
    ann = team.ann
    import_times(ann, [1])
    ssh = ann.script("../ssh", f'echo "$1" >> {log}; exec sh -c "$2"')
    ann.git("config", "core.sshCommand", ssh)
    ann.git("config", "ssh.variant", "simple")
    ann.git("config", f"url.me@host.invalid:{team.folder}.insteadOf", "https://me:pw@host.invalid")
    pushed = ann.json("push", "https://me:pw@host.invalid/remote.git")
    assert (pushed["remote"], pushed["sent"]["runs"]) == ("https://host.invalid/remote.git", 1)
    assert set(log.read_text().split()) == {"me@host.invalid"}
    assert "pw@" not in ann.bb("pull", "https://me:pw@host.invalid/absent.git", status=4).stderr


def test_a_withheld_file_stays_home_until_it_is_let_go(team):
    ann, bob = team.ann, team.clone("bob")
    ann.write("diary.txt", "dear diary\n")
    ann.write("prod.env", "DB_PASSWORD=hunter2\n")
    ann.script("work", "echo edited")
    measure(ann, "--env", "API_TOKEN=3f9a-77c1-b2")
    assert codes(ann.json("push")) == ["files-withheld"]
    for private in "dear diary", "hunter2", "3f9a-77c1-b2":
        assert private not in team.everything()
    bob.bb("pull")
    assert "+echo edited" in bob.bb("diff", "main", "r1").stdout
    assert ann.bb("push").stdout == "origin: nothing new\n"

    ann.git("add", "diary.txt")
    assert ann.json("push")["sent"]["snapshots"] == 1
    assert "dear diary" in team.everything() and "hunter2" not in team.everything()
    assert codes(ann.json("push", "--with-untracked")) == []
    assert "3f9a-77c1-b2" not in team.everything()
    bob.bb("pull")
    assert bob.git("show", f"{last_snapshot(ann)}:prod.env") == "DB_PASSWORD=hunter2"


def commit_and_untrack(ann):
    ann.write("diary.txt", "hunter2\n")
    ann.commit("Too much")
    ann.git("rm", "-q", "--cached", "diary.txt")
    ann.git("commit", "-q", "-m", "Take it out")
    measure(ann)


def commit_and_amend(ann):
    ann.write("settings", "password: hunter2\n")
    ann.commit("Add settings")
    measure(ann)
    ann.write("settings", "nothing\n")
    ann.git("commit", "-q", "-a", "--amend", "--no-edit")


def build_on_a_snapshot(ann):
    diary = ann.write("diary.txt", "hunter2\n")
    measure(ann)
    diary.unlink()
    ann.git("checkout", "-q", last_snapshot(ann))
    ann.commit("On top")
    measure(ann)
    ann.git("checkout", "-q", "main")


def measure_a_stash(ann):
    ann.write("diary.txt", "hunter2\n")
    ann.git("stash", "-q", "--include-untracked")
    measure(ann, "--at", "stash")


@pytest.mark.once
@pytest.mark.parametrize(
    "mistake", [commit_and_untrack, commit_and_amend, build_on_a_snapshot, measure_a_stash]
)
def test_no_history_carries_a_private_file_along(team, mistake):
    mistake(team.ann)
    assert "commits-withheld" in codes(team.ann.json("push"))
    team.ann.bb("push")
    assert "hunter2" not in team.everything()
    assert team.clone("bob").json("pull")["added"]["runs"] > 0


def test_history_goes_only_to_a_remote_that_has_its_start(team):
    ann, bob = team.ann, team.clone("bob")
    ann.git("init", "-q", "--bare", "../results.git")
    ann.script("work", "echo edited")
    measure(ann)
    assert codes(ann.json("push", "../results.git")) == ["commits-withheld"]
    assert not has_commit(Project(team.folder / "results.git", ann.home), ann.git("rev-parse", "@"))
    assert bob.json("pull", "../results.git")["added"]["runs"] == 1
    ann.git("push", "-q", "../results.git", "main")
    ann.bb("push", "../results.git")
    bob.bb("pull", "../results.git")
    assert has_commit(bob, last_snapshot(ann))


def test_a_shallow_clone_shares_records_and_catches_up_on_code_later(team):
    ann = team.ann
    ann.commit("Second")
    ann.git("push", "-q")
    ann.script("work", "echo ann")
    measure(ann)
    ann.bb("push")
    ci = team.clone("ci", "--depth=1")
    ends = ci.read(".git/shallow")
    measure(ci)
    assert codes(ci.json("push")) == []
    local = ci.commit("Local")
    measure(ci, "--no-control")
    for command in "push", "pull":
        assert "git fetch --unshallow" in ci.bb(command).stderr
    assert ci.read(".git/shallow") == ends and ci.git("rev-list", "--count", "main") == "2"
    ci.git("fetch", "-q", "--unshallow")
    for command in "push", "pull":
        assert codes(ci.json(command)) == []
    assert has_commit(ci, last_snapshot(ann)) and has_commit(team.remote, local)


@pytest.mark.once
def test_a_partial_clone_pulls_and_pushes(team):
    team.remote.git("config", "uploadpack.allowFilter", "true")
    bob = team.clone("bob", "--filter=blob:none")
    team.ann.commit("Second")
    team.ann.git("push", "-q")
    try_an_edit(team.ann)
    team.ann.bb("push")
    bob.script("work", "echo bob")
    measure(bob)
    assert bob.json("push")["sent"]["snapshots"] == 1
    assert bob.json("pull")["added"]["runs"] == 3
    assert bob.git("show", f"{last_snapshot(team.ann)}:work").endswith("echo 2 >/dev/null")


@pytest.mark.parametrize("command", ["push", "pull"])
def test_without_a_remote_to_reach_the_cause_and_the_next_step_are_given(team, folder, command):
    ann = team.ann
    assert "benchbook export" in folder.bb(command, status=2).stderr
    assert "one of: origin" in ann.bb(command, "orign", status=2).stderr
    assert "not a remote" in ann.bb(command, "--", "--upload-pack=/bin/true", status=2).stderr
    shutil.rmtree(team.remote.path)
    said = ann.bb(command, status=4).stderr
    assert "does not appear to be a git repository" in said and "git ls-remote origin" in said
    ann.git("remote", "remove", "origin")
    assert "git remote add" in ann.bb(command, status=2).stderr
    assert not ann.notebook.exists()


def test_the_remote_is_the_branchs_own_and_a_push_goes_to_its_push_address(team):
    ann = team.ann
    ann.git("clone", "-q", "--bare", team.remote.path, "../fork.git")
    ann.git("remote", "add", "other", team.remote.path)
    ann.git("remote", "set-url", "--push", "other", team.folder / "fork.git")
    ann.git("config", "branch.main.remote", "other")
    for time in 1, 2:
        import_times(ann, [time])
        pushed = ann.json("push")
        assert (pushed["remote"], pushed["sent"]["runs"]) == ("other", 1)
    assert "Nobody has run `benchbook push`" in ann.bb("pull").stdout
    (ann.path / "below").mkdir()
    assert ann.json("push", "../../fork.git", cwd="below")["sent"]["runs"] == 0


def test_a_rejected_push_quotes_the_remote_and_is_sent_in_full_next_time(team):
    measure(team.ann)
    hook = team.hook("pre-receive", "echo Only branches here >&2; exit 1")
    said = " ".join(team.ann.bb("push", status=4).stderr.split())
    assert "Only branches here" in said and "benchbook export" in said
    hook.unlink()
    assert team.ann.json("push")["sent"]["runs"] == 1


def test_code_that_is_rejected_alone_follows_later_without_the_records(team):
    ann = team.ann
    local = ann.commit("Local")
    measure(ann)
    hook = team.hook("update", "[ $1 != refs/benchbook/code ]")
    ann.bb("push", status=4)
    hook.unlink()
    sent = ann.json("push")["sent"]
    assert (sent["runs"], sent["commits"]) == (0, 1)
    assert team.remote.git("for-each-ref", "--contains", local) != ""


NOTE = {"type": "note", "uid": "a1", "text": "Half", "written_at": "2025-01-01T00:00:00Z"}
HEADER = {"type": "benchbook-export", "version": 2}


@pytest.mark.parametrize(
    "lines, cause",
    [
        ([HEADER, NOTE], "cut short"),
        ([HEADER, NOTE, {**NOTE, "uid": "a2", "mood": 1}], 'unknown key "mood"'),
        ([HEADER, NOTE, {**NOTE, "uid": "a2", "run": "b1"}], "which is missing"),
        ([{**HEADER, "version": 99}, NOTE, {"type": "end", "records": 1}], "version 99"),
        ([], "not an export"),
    ],
)
def test_a_damaged_or_newer_push_is_refused_whole_and_the_others_are_merged(team, lines, cause):
    ann, bob = team.ann, team.clone("bob")
    import_times(bob, [3])
    import_times(ann, [1])
    ann.bb("push")
    team.plant("".join(json.dumps(line) + "\n" for line in lines))
    import_times(ann, [2])
    ann.bb("push")
    for added in 2, 0:
        done = bob.bb("pull", "--json", status=4)
        assert cause in " ".join(done.stderr.split())
        pulled = json.loads(done.stdout)
        assert (pulled["added"]["runs"], pulled["added"]["notes"], pulled["refused"]) == (
            added,
            0,
            1,
        )
    assert bob.sql("SELECT count(*) FROM runs UNION ALL SELECT count(*) FROM notes") == [(3,), (0,)]

    bob.git("push", "-q", "origin", "--delete", RECORDS)
    assert bob.json("push")["sent"]["runs"] == 3
    assert ann.json("pull")["added"]["runs"] == 1


def test_a_notebook_that_was_lost_comes_back_whole(team):
    ann = team.ann
    try_an_edit(ann)
    ann.bb("push")
    before = records(ann)
    ann.notebook.unlink()
    ann.bb("pull")
    assert records(ann) == before


@pytest.mark.once
def test_a_large_push_goes_in_pieces_that_may_part_a_run_from_its_samples(team):
    import_times(team.ann, [1, 2, 3])
    team.ann.sql("UPDATE runs SET label = ?", "x" * (8 << 20))
    team.ann.bb("push")
    assert len(team.remote.git("ls-tree", RECORDS).splitlines()) > 1
    assert team.clone("bob").json("pull")["added"]["samples"] == 3


@pytest.mark.once
def test_many_refs_of_snapshots_are_folded_and_every_snapshot_is_still_kept(team):
    ann, bob = team.ann, team.clone("bob")
    snapshots = [
        ann.git("commit-tree", "-p", "@", "-m", number, "@^{tree}") for number in range(70)
    ]
    orders = "".join(f"create refs/benchbook/snapshots/{id} {id}\n" for id in snapshots)
    ann.git("update-ref", "--stdin", input=orders)
    ann.git("update-ref", "refs/benchbook/snapshots/mine", "@")
    ann.git("pack-refs", "--all")
    ann.script("work", "echo edited")
    measure(ann)
    snapshots.append(last_snapshot(ann))
    refs = ann.git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/benchbook").split()
    assert len(refs) == 3 and {"snapshots/mine", f"snapshots/{snapshots[-1]}"} < set(refs)
    ann.git("gc", "-q", "--prune=now")
    bob.git("fetch", "-q", ann.path, "refs/benchbook/*:refs/benchbook/*")
    assert set(snapshots) < set(bob.git("rev-list", "--all").split())
