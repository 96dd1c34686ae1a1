"""What is seen of the sides: when they are not the user's program, it is said."""
import json

import shutil
import subprocess

import pytest

from harness import codes

SAYS = '#include <stdio.h>\nint main(void) { return puts("%s") < 0; }'


def change(lab, **files):
    """Commits each file with its first text, and leaves it edited to its second."""
    lab.files(**{name: texts[0] for name, texts in files.items()})
    lab.commit("Start")
    lab.files(**{name: texts[1] for name, texts in files.items()})


def experiment(lab, words, edit, status=0):
    lab.bb("run", "b", "-n", 1, *words)
    lab.bb("hypothesis", "it is faster")
    edit()
    return lab.bb("run", "--json", "-n", 6, status=status)


def without_strace(lab):
    programs = lab.top / "bin"
    programs.mkdir()
    for name in ("git", "cat", "cp", "sh"):
        (programs / name).symlink_to(shutil.which(name))
    return {"PATH": str(programs)}


def test_a_change_that_the_command_never_touches_passes_quietly_and_settles_no_outcome(lab):
    change(lab, notes=("old", "new"), data=("same", "same"))
    assert "nothing-changed" not in lab.check("cat out", "cp data out").stderr
    done = experiment(lab, lab.words("cat out", "cp data out"), lambda: lab.files(notes="newer"))
    run = json.loads(done.stdout)
    assert "nothing-changed" in codes(run) and run["comparison"]["controlled"]


def test_an_installed_copy_of_a_changed_file_never_passes_and_settles_no_outcome(lab):
    (lab.top / "installed").write_text("echo the old code\n")
    change(
        lab, lib=("echo the old code", "echo the new code"), bench=[f". {lab.top}/installed"] * 2
    )
    refused = lab.check("sh bench", status=2)
    assert "installed-copy" in refused.stderr and f"{lab.top}/installed" in refused.stderr
    done = experiment(lab, lab.words("sh bench"), lambda: lab.files(lib="echo the old code"))
    assert json.loads(done.stdout)["comparison"]["outcome"] is None


def test_a_package_or_a_program_installed_from_still_older_code_never_passes(any_lab):
    lab = any_lab
    lab.ignore("env")
    lab.write("env/lib/site-packages/pkg/core.py", "ancient")
    lab.script(lab.top / "bin/app", "true")
    change(lab, src__pkg__core_py=("old", "new"), bench=["cat env/lib/*/pkg/core.py"] * 2)
    for command in ("sh bench", f"exec {lab.top}/bin/app"):
        words = ["check", "b", "-n", 6, "--against", "HEAD", "--max-slowdown", "10000%"]
        assert "installed-copy" in lab.bb(*words, "--shell", "--", command, status=2).stderr


@pytest.mark.parametrize(
    "name, text", [("build/prog", "#!/bin/sh\necho built"), ("dist/app.out", "echo built")]
)
def test_untracked_code_that_nothing_builds_is_refused_with_the_remedy(lab, name, text):
    lab.ignore("build", "dist")
    lab.write(name, text)
    change(lab, app_src=("old", "new"), bench=[f". ./{name}"] * 2)
    refused = lab.check("sh bench", status=3).stderr
    assert name in refused and "--build" in refused


def test_source_that_was_generated_by_hand_from_a_changed_file_is_refused(any_lab):
    any_lab.ignore("*.pb.c", "out")
    any_lab.files(message_pb_c="#define NEW")
    change(any_lab, message_proto=("old", "new"))
    assert "message.pb.c" in any_lab.check("cat out", "cat *.c > out", status=3).stderr


@pytest.mark.once
def test_a_program_that_checks_itself_for_leaks_can_be_watched(any_lab):
    change(any_lab, p_c=(SAYS % "old", SAYS % "new"))
    assert any_lab.sides("./p", "cc -fsanitize=address -o p p.c && ./p") == ("old", "new")
    assert "sides-unchecked" not in codes(any_lab.run)


def test_a_library_built_into_one_place_outside_is_refused_and_left_to_be_renewed(lab):
    lab.env["PREFIX"] = str(lab.home / "prefix")
    (lab.home / "prefix").mkdir()
    lab.files(Makefile="$(PREFIX)/lib: word\n\tcp word $@", bench='cat "$PREFIX/lib"')
    change(lab, word=("old", "new"))
    refused = lab.check("sh bench", "make", status=2).stderr
    assert f"{lab.home}/prefix/lib" in refused and "$PREFIX" in refused
    lab.call("make")
    assert (lab.home / "prefix/lib").read_text() == "new\n"


def test_a_command_that_builds_into_one_place_outside_is_refused(lab):
    lab.env["TARGET"] = str(lab.home)
    lab.files(Makefile="run: $(TARGET)/p\n\t@$<\n$(TARGET)/p: word\n\t@install word $@")
    change(lab, word=("#!/bin/sh\necho old", "#!/bin/sh\necho new"))
    assert "$TARGET" in lab.check("make", status=2).stderr
    assert lab.call("make").stdout == "new\n"


def test_outside_files_that_the_sides_write_alike_or_only_for_themselves_are_no_fault(lab):
    change(lab, word=("old", "new"))
    build = f"echo same > {lab.top}/data; cat word > {lab.top}/build.log"
    command = f"cp word {lab.top}/own; cat {lab.top}/data {lab.top}/own"
    assert lab.sides(command, build) == ("same old", "same new")


def test_a_changed_lock_file_over_one_installed_set_never_passes(lab):
    lab.ignore("node_modules")
    lab.write("node_modules/dep/index.js", "1")
    lab.write("package-lock.json", "1")
    lab.commit("Start")
    lab.write("package-lock.json", "2")
    command = "cat node_modules/dep/index.js"
    assert "shared-dependencies" in lab.check(command, status=2).stderr
    lab.check(command, "cp package-lock.json node_modules/dep/index.js")


def test_a_control_that_prints_something_else_than_its_run_did_settles_no_outcome(lab):
    lab.ignore("data")
    change(lab, work=["cat data"] * 2, data=["then"] * 2)
    edit = lambda: lab.files(work="cat data # faster", data="now")  # noqa: E731
    run = json.loads(experiment(lab, ["--", "sh", "work"], edit).stdout)
    assert "control-differs" in codes(run) and run["comparison"]["outcome"] is None


@pytest.mark.parametrize("other_executable", [False, True])
def test_a_control_of_another_speed_is_doubted_only_if_it_is_another_executable(
    any_lab, other_executable
):
    lab = any_lab
    lab.ignore("p", "flags")
    change(lab, word=["#!/bin/sh"] * 2, flags=["# one"] * 2)
    lab.bb("run", "b", "-n", 6, "--build", "cat word flags > p; chmod +x p", "--", "./p")
    lab.sql("UPDATE samples SET wall_ns = 1e11 + round")
    lab.bb("hypothesis", "it is faster")
    lab.files(word="#!/bin/sh\n:", flags="# two" if other_executable else "# one")
    assert ("control-differs" in codes(lab.json("run", "-n", 6))) == other_executable


def test_somebody_elses_reading_of_the_work_tree_is_no_fault(lab):
    change(lab, word=("old", "new"))
    reader = lab._popen_options()
    with subprocess.Popen(
        ["sh", "-c", "while cat word; do sleep 0.02; done > /dev/null"], **reader
    ) as loop:
        try:
            lab.check("cat word")
        finally:
            loop.kill()


def test_a_failure_of_the_new_code_is_reported_as_only_that(lab):
    change(lab, work=["true"] * 2)
    done = experiment(lab, ["--", "sh", "work"], lambda: lab.files(work="if then"), status=3)
    assert "no-control" not in codes(json.loads(done.stdout)) and "git add" not in done.stderr
    refused = lab.check("true", "sh work", status=3).stderr
    assert "the new code: --build" in refused and "git add" not in refused


def test_a_command_that_names_the_original_of_a_copied_clone_is_noticed(any_lab):
    change(any_lab, work=["true"] * 2)
    any_lab.bb("run", "-n", 1, "--", "sh", any_lab.path / "work")
    shutil.copytree(any_lab.path, any_lab.top / "copy")
    assert str(any_lab.path) in any_lab.bb("run", "-n", 1, cwd="../copy").stderr


def test_without_strace_the_sides_are_right_but_unchecked_and_no_build_is_kept(lab):
    change(lab, word=("old", "new"))
    environment = without_strace(lab)
    for _ in range(2):
        assert lab.sides("cat out", "cp word out", env=environment) == ("old", "new")
        assert lab.builds == 2 and "sides-unchecked" in codes(lab.run)


def test_only_the_first_warm_up_of_each_side_is_traced(any_lab):
    lab = any_lab
    change(lab, word=("old", "new"))
    command = "grep -c 'TracerPid:.0$' /proc/self/status || true"

    def traced(*options):
        lab.log.write_text("")
        lab.bb("run", "-n", 2, "-w", 2, *lab.words(command, None, *options))
        return [index for index, line in enumerate(lab.log.read_text().split()) if line == "0"]

    assert traced() == [0]
    assert traced("--against", "HEAD") == [0, 2]


def test_a_command_that_traces_something_itself_still_works(any_lab):
    change(any_lab, word=("old", "new"))
    run = any_lab.json("run", "-n", 1, "--against", "HEAD", "--", "strace", "cat", "word")
    assert run["status"] == "complete" and "sides-unchecked" in codes(run)
    assert "output-changed" in codes(run)


def test_sides_without_a_build_are_not_said_to_be_built(any_lab):
    any_lab.commit("Start")
    assert "Copied in" in any_lab.bb("run", "-n", 1, "--against", "HEAD", "--", "true").stdout


def test_a_run_knows_its_toolchain_its_build_time_and_the_untracked_files_it_read(lab):
    lab.ignore("p")
    lab.commit("Start")
    lab.files(p_c=SAYS % "x", data="", private="")
    version = lab.call("gcc", "-dumpfullversion").stdout.strip()
    words = lab.words("./p; cat data; ls -l private", "gcc -o p p.c")
    for options in ([], ["--rebuild"]):
        assert "Built in" in lab.bb("run", "b", "-n", 1, *options, *words).stdout
        run = lab.json("show")
        assert run["toolchain"] == [{"name": "gcc", "version": version}] and run["build_ns"] > 0
        assert lab.sql("SELECT files_read FROM runs ORDER BY id")[-1] == ("data p.c",)
    assert f"gcc {version}" in lab.bb("show").stdout
    assert f"gcc {version}" in lab.bb("report").stdout
    by_hand = lab.json("run", "by-hand", "-n", 1, "--", "./p")
    assert by_hand["toolchain"] == run["toolchain"] and by_hand["build_ns"] is None


def test_a_source_counts_as_read_when_make_finds_its_product_up_to_date(any_lab):
    any_lab.ignore("p")
    any_lab.files(Makefile="p: p.c $(wildcard *.txt)\n\tcc -o p p.c")
    any_lab.commit("Start")
    any_lab.files(p_c=SAYS % "x", private_txt="my notes")
    any_lab.call("make")
    any_lab.bb("run", "-n", 1, "--build", "make", "--", "./p")
    assert any_lab.sql("SELECT files_read FROM runs") == [("p.c",)]


def test_untracked_code_is_refused_when_it_is_named_by_its_full_path_too(lab):
    lab.ignore("prog")
    lab.script("prog", "true")
    change(lab, source=("old", "new"), bench=[f"{lab.path}/prog"] * 2)
    assert "--build" in lab.check("sh bench", status=3).stderr


def test_doctor_tells_which_way_is_in_use_and_how_to_get_the_better_one(lab):
    report = lab.json("doctor", env=None if lab.mounted else without_strace(lab))
    assert report["sides"] == {"namespace": lab.mounted, "traced": lab.mounted}
    remedies = {problem["topic"]: problem["remedy"] for problem in report["problems"]}
    assert ("BENCHBOOK_NAMESPACE" in remedies.get("namespace", "")) != lab.mounted
    assert ("strace" in remedies) != lab.mounted
