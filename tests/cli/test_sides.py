"""A side is the user's program: the whole work tree, with only the snapshot's files changed."""
import os
import shutil
import subprocess
import time

import pytest

from harness import codes, wait_until

BOTH = ("old", "new")


def test_ignored_settings_reach_each_build_and_ignored_data_each_command(lab):
    lab.ignore("out", "config.mk", "app.db")
    lab.files(Makefile="-include config.mk\nout: word\n\techo $(MODE) `cat word` > out", word="old")
    lab.commit("Start")
    lab.files(config_mk="MODE=simd", app_db="rows", word="new")
    command = "cat out app.db; echo visit >> app.db"
    assert lab.sides(command, "make") == ("simd old rows", "simd new rows")
    assert lab.read("app.db") == "rows\n" and not (lab.path / "out").exists()


def test_what_only_todays_snapshot_has_is_not_in_the_old_side(lab):
    lab.files(gone="old")
    lab.commit("Start")
    (lab.path / "gone").unlink()
    lab.files(tuning_conf="new", folder__inner="new")
    assert lab.sides("ls") == ("gone", "folder tuning.conf")


def test_an_editable_install_leads_to_each_sides_own_code(lab):
    lab.ignore(".venv", "__pycache__")
    lab.files(src__m_py="print('old')")
    lab.commit("Start")
    lab.call("/usr/bin/python3", "-m", "venv", "--without-pip", ".venv")
    packages = next((lab.path / ".venv/lib").glob("*/site-packages"))
    (packages / "m.pth").write_text(f"{lab.path}/src\n")
    lab.write(".venv/bin/tool", f"#!{lab.path}/.venv/bin/python\nimport m\n").chmod(0o755)
    lab.files(src__m_py="print('new')")
    lab.call(".venv/bin/tool")
    assert lab.sides(".venv/bin/tool") == BOTH
    assert [tool["name"] for tool in lab.run["toolchain"]] == ["python"]


@pytest.mark.once
def test_a_cmake_folder_keeps_what_was_configured_by_hand_and_follows_a_new_setting(lab):
    lab.ignore("build")
    script = (
        "add_custom_target(p ALL echo ${MODE} > out COMMAND cat ${CMAKE_SOURCE_DIR}/word >> out)"
    )
    lab.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.18)\nproject(p NONE)\n{script}")
    lab.files(word="old")
    lab.commit("Start")
    lab.files(word="new")
    for mode in ("fast", "faster"):
        lab.call("cmake", "-B", "build", f"-DMODE={mode}")
        assert lab.sides("cat build/out", "cmake --build build") == (f"{mode} old", f"{mode} new")
    assert not (lab.path / "build/out").exists()


def test_links_lead_where_they_would_and_nothing_is_written_to_the_work_tree(lab):
    lab.ignore("out", "node_modules")
    lab.files(out__app="mine", word="old", packages__lib__word="old")
    (lab.top / "beside").write_text("beside\n")
    (lab.path / "dist").symlink_to(lab.path / "out")
    (lab.path / "up").symlink_to("../beside")
    (lab.path / "node_modules").mkdir()
    (lab.path / "node_modules/lib").symlink_to("../packages/lib")
    lab.commit("Start")
    lab.files(word="new", packages__lib__word="new")
    seen = lab.sides("cat dist/app node_modules/lib/word up", "cp word dist/app")
    assert seen == ("old old beside", "new new beside") and lab.read("out/app") == "mine\n"


def test_old_code_alone_leaves_the_users_virtualenv_as_it_was(lab):
    lab.ignore(".venv")
    lab.files(Makefile=".venv/m: word\n\tcp word $@", word="old", _venv__pyvenv_cfg="")
    lab.commit("Start")
    lab.files(word="new")
    lab.call("make")
    lab.bb("run", "-n", 1, "--at", "HEAD", *lab.words("cat .venv/m", "make"))
    assert set(lab.log.read_text().split()) == {"old"} and lab.read(".venv/m") == "new\n"


@pytest.mark.parametrize("alone", [False, True])
def test_an_object_of_todays_code_is_not_linked_into_the_old(lab, alone):
    lab.ignore("p", "*.o")
    weak = '__attribute__((weak)) const char *word(void) { return "old"; }'
    lab.files(p_c=f"#include <stdio.h>\n{weak}\nint main(void) {{ return puts(word()) < 0; }}")
    lab.commit("Start")
    lab.files(fast_c='const char *word(void) { return "new"; }')
    build = "cc -c *.c && cc -o p *.o"
    lab.call("sh", "-c", build)
    if alone:
        lab.bb("run", "-n", 1, "--at", "HEAD", *lab.words("./p", build))
        assert set(lab.log.read_text().split()) == {"old"}
    else:
        assert lab.sides("./p", build) == BOTH


@pytest.mark.parametrize(
    "build",
    [
        "[ -e out/p ] || { . ./settings; mkdir -p out; echo $MODE `cat word` > out/p; }",
        ". ./settings; [ -d out ] || { mkdir out; echo $MODE `cat word` > out/p; }",
    ],
)
def test_a_build_that_does_nothing_when_its_product_is_there_still_builds_each_side(lab, build):
    lab.ignore("out", "settings")
    lab.files(word="old", settings="MODE=set")
    lab.commit("Start")
    for word in ("new", "newer"):
        lab.files(word=word)
        lab.call("sh", "-c", f"rm -rf out; {build}")
        assert lab.sides("cat out/p", build) == ("set old", f"set {word}")


def test_a_library_that_is_built_only_when_absent_is_told_from_a_prebuilt_one(any_lab):
    lab = any_lab
    lab.ignore("p", "*.o")
    main = 'int main(void) { return printf("%s %s", word, vendor) < 0; }'
    lab.files(p_c=f"#include <stdio.h>\nextern char word[], vendor[];\n{main}")
    lab.files(lib_c='char word[] = "old";')
    lab.commit("Start")
    lab.files(lib_c='char word[] = "new";')
    build = "[ -e lib.o ] || cc -c lib.c; cc -o p p.c lib.o vendor.o"
    lab.call("cc", "-xc", "-c", "-o", "vendor.o", "-", input='char vendor[] = "bought";')
    lab.call("sh", "-c", build)
    assert lab.sides("./p", build) == ("old bought", "new bought")


def test_a_source_dated_in_the_future_is_code_and_a_product_so_dated_is_renewed(lab):
    lab.ignore("out")
    lab.files(Makefile="out: word\n\tcp word out")
    lab.commit("Start")
    lab.files(word="old", out="stale")
    future = time.time() + 7200
    os.utime(lab.path / "word", (future, future))
    lab.bb("run", "b", "-n", 1, *lab.words("echo $(cat out)", "make"))
    lab.files(word="new")
    os.utime(lab.path / "out", (future, future))
    assert lab.sides("cat out", "make", against="r1") == BOTH


def test_a_command_that_builds_itself_finds_each_sides_sources_newer_every_time(lab):
    lab.ignore("out")
    lab.files(Makefile="run: out\n\t@cat out\nout: word\n\t@cp word out", word="old")
    lab.commit("Start")
    for word in ("new", "newer"):
        lab.files(word=word)
        lab.call("make")
        assert lab.sides("make") == ("old", word)


def test_a_submodule_that_has_since_been_moved_is_there(lab):
    lab.files(lib__word="old")
    lab.git("init", "-q", cwd="lib")
    lab.git("add", ".", cwd="lib")
    lab.git("commit", "-qm", "Start", cwd="lib")
    shutil.move(lab.path / "lib", lab.top / "lib")
    add = ("-c", "protocol.file.allow=always", "submodule", "add", "--name", "named")
    lab.git(*add, lab.top / "lib", "here")
    lab.commit("Start")
    lab.git("mv", "here", "there")
    lab.files(there__word="new")
    assert lab.sides("ls -d *here; cat *here/word") == ("here old", "there new")


def test_git_and_regions_work_in_a_side(lab):
    lab.files(word="old")
    lab.commit("Start")
    lab.git("tag", "-a", "-m", "First", "v1")
    lab.files(word="new")
    command = 'git describe --dirty 2>&1; echo "part 1000" >> "$BENCHBOOK_REGIONS"'
    assert lab.sides(command) == ("v1", "v1-dirty")
    assert "part" in lab.bb("show").stdout


def test_a_cache_inside_the_work_tree_is_not_copied_into_itself(lab):
    lab.files(word="old")
    lab.commit("Start")
    lab.files(word="new")
    lab.env["XDG_CACHE_HOME"] = str(lab.path / "cache")
    for _ in range(2):
        assert lab.sides("cat word; git log --format=%s") == ("old Start", "new Start")
    assert "sides-unchecked" not in codes(lab.run)
    assert not list((lab.path / "cache").glob("*/builds/*/tree/cache/*/builds"))


def test_what_does_not_fit_the_cache_is_shared_and_a_write_to_it_names_the_limit(lab):
    lab.ignore("huge", "small")
    lab.files(word="old", small="copied")
    lab.commit("Start")
    lab.files(word="new")
    os.truncate(lab.write("huge", "data"), 10 << 30)
    assert lab.sides("cat word small; head -c 4 huge") == ("old copied data", "new copied data")
    assert max(path.lstat().st_size for path in lab.cache.rglob("*")) < 1 << 20
    refused = lab.check("cat word; echo more >> huge", status=3 if lab.mounted else 2)
    assert "huge" in refused.stderr and "BENCHBOOK_CACHE_LIMIT" in refused.stderr
    assert not lab.mounted or (lab.path / "huge").stat().st_size == 10 << 30


def test_a_folder_of_many_small_files_is_shared_whole_when_it_does_not_fit(any_lab):
    any_lab.ignore("data")
    any_lab.commit("Start")
    for number in range(400):
        any_lab.write(f"data/{number}", "x" * 1000)
    seen = any_lab.sides("cat data/* | wc -c", env={"BENCHBOOK_CACHE_LIMIT": "100kB"})
    assert seen == ("400000", "400000") and not list(any_lab.cache.glob("*/tree/data/7"))


def test_an_input_that_is_also_code_is_todays_as_input_and_the_sides_own_as_code(lab):
    lab.files(word="old")
    lab.commit("Start")
    lab.files(word="new")
    assert lab.sides("cat word {input}", None, "--input", "word") == ("old new", "new new")
    assert lab.sides("cat word", None, "--input", "word") == ("new", "new")


def test_a_full_path_inside_a_script_is_the_sides_own_or_refused(lab):
    lab.files(wrapper=f"cat {lab.path}/word", word="old")
    lab.commit("Start")
    lab.files(word="new")
    for command, build in [("sh wrapper", None), ("cat out", "sh wrapper > out")]:
        if lab.mounted:
            assert lab.sides(command, build) == BOTH
        else:
            refused = lab.check(command, build, status=2).stderr
            assert "opened word in the work tree" in refused and "relative path" in refused


def test_a_write_by_full_path_stays_in_the_side_or_is_said(lab):
    lab.ignore("out")
    lab.files(build=f"cp word {lab.path}/out", word="old")
    lab.commit("Start")
    lab.files(word="new")
    if lab.mounted:
        assert lab.sides("cat out", "sh build") == BOTH and not (lab.path / "out").exists()
    else:
        assert "wrote out in the work tree" in lab.check("cat out", "sh build", status=2).stderr
        assert "wrote out in the work tree" in lab.check("sh build; false", status=2).stderr


def test_a_build_beside_the_repository_gives_each_side_its_own(lab):
    lab.files(build="cp word ../out", show="cat ../out", word="old")
    lab.commit("Start")
    lab.files(word="new")
    lab.sides("sh show", "sh build")
    assert sorted(lab.log.read_text().split()[-2:]) == ["new", "old"]


def start_with_a_privileged_program(lab):
    if not lab.user or os.statvfs(lab.top).f_flag & os.ST_NOSUID:
        pytest.skip("needs root to make such a program, and an ordinary user to run it")
    (lab.top / "bin").mkdir()
    os.chmod(shutil.copy(shutil.which("id"), lab.top / "bin/as-root"), 0o4755)
    lab.env["PATH"] += f":{lab.top}/bin"
    lab.files(hook="as-root", word="old")
    lab.commit("Start")
    lab.files(word="new")


def test_a_server_that_needs_a_program_such_as_sudo_works(lab):
    start_with_a_privileged_program(lab)
    server = "as-root | grep euid=0 && exec sleep 60"
    assert lab.sides("cat word", None, "--server", server) == BOTH


@pytest.mark.parametrize("line", ["as-root", "sh hook"])
def test_a_hook_that_needs_a_program_such_as_sudo_works(lab, line):
    start_with_a_privileged_program(lab)
    hook = f"{line} | grep euid=0"
    assert lab.sides("cat word", hook, "--prepare", hook) == BOTH
    lab.sides("cat word", None, "--prepare", "", "--build", "", "--verify", hook)
    assert sorted(lab.log.read_text().split()[-2:]) == ["new", "old"]


def test_a_daemon_that_a_build_leaves_holds_nothing_up_and_serves_a_plain_run(lab):
    lab.ignore("fifo", "reply")
    lab.files(word="old")
    lab.commit("Start")
    lab.files(word="new")
    build = "mkfifo fifo reply; (while read _ < fifo; do cat word > reply; done) &"
    assert lab.sides("cat word", build) == BOTH
    lab.log.write_text("")
    words = lab.words("echo > fifo; cat reply", build, "--timeout", "60s")
    lab.bb("run", "-n", 1, *words)
    assert lab.log.read_text().split() == ["new", "new"]


def test_a_variable_that_names_the_work_tree_leads_to_the_side(lab):
    lab.ignore("target")
    lab.files(build='mkdir -p "$TARGET"; cp word "$TARGET"', word="old")
    lab.commit("Start")
    lab.files(word="new")
    assert lab.sides("cat target/word", "sh build", env={"TARGET": f"{lab.path}/target"}) == BOTH
    assert not (lab.path / "target").exists()


def test_a_source_that_is_generated_only_when_absent_is_generated_for_each_side(lab):
    lab.ignore("out", "table.h")
    lab.files(
        Makefile="out: table.h main\n\tcat table.h > out\ntable.h:\n\tcp table.in $@", main=""
    )
    lab.files(table_in="#define old")
    lab.commit("Start")
    lab.files(table_in="#define new")
    lab.call("make")
    assert lab.sides("cut -c9- out", "make") == BOTH


SERVER = """
import socket, subprocess, sys
with socket.socket(socket.AF_UNIX) as server:
    server.bind(sys.argv[1])
    server.listen()
    while True:
        client = server.accept()[0]
        folder, line = client.recv(4096).decode().split("|")
        client.sendall(subprocess.run(line, shell=True, cwd=folder, capture_output=True).stdout)
        client.close()
"""
CLIENT = """
import os, socket, sys
client = socket.socket(socket.AF_UNIX)
client.connect(sys.argv[1])
client.sendall(f"{os.getcwd()}|{sys.argv[2]}".encode())
print(client.recv(4096).decode(), end="")
"""


@pytest.mark.parametrize("builds", [False, True])
def test_a_server_that_works_in_the_callers_folder_gets_each_sides_own(any_lab, builds):
    lab, socket = any_lab, any_lab.top / "socket"
    lab.ignore("out")
    lab.files(client=CLIENT, word="old")
    lab.commit("Start")
    lab.files(word="new")
    ask = f"/usr/bin/python3 -S client {socket}"
    with subprocess.Popen(["/usr/bin/python3", "-c", SERVER, socket]) as server:
        try:
            wait_until(socket.exists)
            lab.sides(*(("cat out", f"{ask} 'cp word out'") if builds else (f"{ask} 'cat word'",)))
        finally:
            server.kill()
    assert sorted(lab.log.read_text().split()[-2:]) == ["new", "old"]


def test_a_server_from_setup_runs_the_sides_code_and_is_not_traced_while_it_is_timed(lab):
    lab.files(word="old")
    lab.commit("Start")
    lab.files(word="new")
    serve = "read _ < ask; echo $(cat word) $(grep -c 'TracerPid:.0$' /proc/self/status) > reply"
    setup = f"rm -f ask reply; mkfifo ask reply; (while :; do {serve}; done) &"
    assert lab.sides("echo > ask; cat reply", None, "--setup", setup) == ("old 0", "new 0")
    assert sorted(lab.log.read_text().splitlines()[2:]) == ["new 1", "old 1"]
    assert "nothing-changed" not in codes(lab.run)


def test_odd_names_and_things_that_are_not_files_do_no_harm(lab):
    name = 'a "b" <c>\n\\é) = 0'
    lab.ignore("odd")
    lab.write(name, "old")
    lab.write("odd/closed/file", "").parent.chmod(0o500)
    os.mkfifo(lab.path / "odd/fifo")
    (lab.path / "odd/loop").symlink_to("loop")
    lab.commit("Start")
    lab.write(name, "new")
    for _ in range(2):
        assert lab.sides("cat odd/loop odd/closed/file a*", "ls -lR") == BOTH
        assert "nothing-changed" not in codes(lab.run)
