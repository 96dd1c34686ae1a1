"""What every command shares: options, help, formats, -o, and the process's surroundings."""
import csv
import io
import json
import os
import resource
import signal
import subprocess

import pexpect
import pytest

from harness import BENCHBOOK, PATIENCE, wait_until

RUN = ("run", "-n", "2", "--", "true")


def on_terminal(project, *words, columns=80, **env):
    child = pexpect.spawn(
        BENCHBOOK,
        list(words),
        cwd=project.path,
        env={**project.env, "TERM": "xterm", **env},
        dimensions=(24, columns),
        encoding="utf-8",
        timeout=PATIENCE,
    )
    text = child.read()
    assert child.wait() == 0, text
    return text.replace("\r\n", "\n")


def test_version_names_the_release(folder):
    assert folder.bb("--version").stdout.startswith("benchbook 1.")


def test_without_a_command_it_says_what_to_type(folder):
    assert "benchbook run" in folder.bb(status=2).stderr


@pytest.mark.parametrize(
    "words, advice",
    [
        (["compair"], "'compare'"),
        (["help", "hypotesis"], "'hypothesis'"),
        (["run", "--warmpu", "1", "--", "true"], "--warmup"),
        (["run", "--warm", "1", "--", "true"], "--warmup"),
        (["log", "-output"], "--output"),
        (["--verison"], "--version"),
        (["run", "--label", "--", "true"], "needs a value"),
        (["run", "--label", "--json", "--", "true"], "needs a value"),
        (["run", "--json=1", "--", "true"], "takes no value"),
        (["run", "sleep", "1"], "after --"),
        (["hypothesis"], "usage: benchbook hypothesis"),
        (["hypothesis", "not", "quoted"], "quotes"),
        (["run", "--format", "xml", "--", "touch", "ran"], "markdown"),
        (["run", "--json", "--format", "csv", "--", "touch", "ran"], "disagree"),
    ],
)
def test_wrong_usage_gets_advice_and_creates_nothing(folder, words, advice):
    done = folder.bb(*words, status=2)
    assert advice in done.stderr and done.stdout == ""
    assert not list(folder.path.iterdir())


@pytest.mark.parametrize("count", [["-n3"], ["-n", "3"], ["--runs=3"], ["-n9", "--runs", "3"]])
def test_a_value_can_be_given_in_every_usual_way(folder, count):
    assert folder.json("run", *count, "--", "true")["cases"][0]["n"] == 3


def test_options_may_stand_anywhere_and_negative_numbers_are_operands(folder):
    assert json.loads(folder.bb("--json", "mean", "-1", "5").stdout)["arithmetic"] == 2
    assert json.loads(folder.bb("mean", "-1", "--json", "--", "-.5").stdout)["arithmetic"] == -0.75


def test_a_sentence_that_starts_with_a_dash_is_text(folder):
    assert folder.json("hypothesis", "-O2 is faster")["text"] == "-O2 is faster"


def test_the_notebook_is_found_from_a_folder_below(folder):
    folder.bb(*RUN)
    folder.write("a/b/file", "")
    assert folder.json("show", cwd="a/b")["id"] == "r1"
    assert not (folder.path / "a/b/.benchbook").exists()


def test_the_option_beats_the_variable_which_beats_the_repository(repo):
    variable = {"BENCHBOOK_NOTEBOOK": "variable.db"}
    repo.bb("--notebook", "option.db", *RUN, env=variable)
    assert [path.name for path in repo.path.glob("*.db")] == ["option.db"]
    repo.bb(*RUN, env=variable)
    assert (repo.path / "variable.db").exists() and not repo.notebook.exists()


@pytest.mark.parametrize("command", ["show", "report", "compare", "run", "log"])
def test_an_empty_notebook_says_what_to_type_first_and_is_not_created(folder, command):
    done = folder.bb(command, status=None)
    assert "benchbook run" in done.stdout + done.stderr
    assert not list(folder.path.iterdir())


@pytest.mark.parametrize("target", ["missing/out.txt", ".", "new/", "/dev/null/out"])
def test_an_unwritable_output_is_refused_before_anything_runs(folder, target):
    assert target in folder.bb("run", "-o", target, "--", "touch", "ran", status=4).stderr
    assert not list(folder.path.iterdir())


def test_a_mistyped_command_leaves_the_output_file_untouched(folder):
    folder.write("out.txt", "precious")
    assert folder.bb("run", "-o", "out.txt", "--", "no-such-program", status=None).returncode > 1
    folder.bb("show", "r9", "-o", "out.txt", status=2)
    assert folder.read("out.txt") == "precious"
    assert [path.name for path in folder.path.iterdir()] == ["out.txt"]


def test_an_interrupted_export_leaves_no_draft_behind(folder):
    folder.bb(*RUN)
    folder.sql(
        "with recursive n(i) as (select 3 union all select i + 1 from n where i < 500000)"
        " insert into samples (run_id, case_index, round, wall_ns) select 1, 0, i, i from n"
    )
    process = folder.start("export", "-o", "all.jsonl")
    wait_until(lambda: process.poll() is not None or any(folder.path.glob(".benchbook-*")))
    process.terminate()
    process.communicate(timeout=PATIENCE)
    assert not any(folder.path.glob(".benchbook-*"))


def test_the_notebook_cannot_be_the_output(folder):
    folder.bb("--notebook", "new.db", "-o", "./new.db", *RUN, status=2)
    folder.bb(*RUN)
    (folder.path / "link").symlink_to(folder.notebook)
    before = folder.notebook.read_bytes()
    folder.bb("log", "-o", "link", status=2)
    assert folder.notebook.read_bytes() == before


def test_output_goes_through_links_and_keeps_the_mode(folder):
    folder.write("real", "old " * 999).chmod(0o640)
    (folder.path / "soft").symlink_to("real")
    (folder.path / "dangling").symlink_to("made")
    os.link(folder.write("first", "old " * 999), folder.path / "hard")
    for link, target in [("soft", "real"), ("dangling", "made"), ("hard", "first")]:
        assert folder.bb("mean", "2", "--json", "-o", link).stdout == ""
        assert json.loads(folder.read(target))["arithmetic"] == 2
    assert (folder.path / "soft").is_symlink()
    assert (folder.path / "real").stat().st_mode & 0o777 == 0o640
    assert len(list(folder.path.iterdir())) == 6


def test_output_to_dev_stdout_appends_where_the_shell_appends(folder):
    folder.write("log", "first\n")
    folder.call("sh", "-c", "benchbook mean 2 --json -o /dev/stdout >> log")
    assert folder.read("log").startswith("first\n{")


@pytest.mark.parametrize("name", ["a.json", "a.HTML", "a.csv", "a.md"])
def test_the_ending_of_the_output_picks_the_format(folder, name):
    folder.bb("mean", "2", "8", "-o", name)
    assert folder.read(name) == folder.bb("mean", "2", "8", "--format", name[2:]).stdout
    assert folder.read(name) != folder.bb("mean", "2", "8").stdout


@pytest.mark.parametrize("words", ["mean 2 > /dev/full", "mean 2 -o /dev/full", "-h > /dev/full"])
def test_a_full_disk_is_reported(folder, words):
    assert "No space left" in folder.call("sh", "-c", f"benchbook {words}", status=4).stderr


def test_a_limit_on_file_size_is_an_error_that_keeps_the_old_file(folder):
    folder.write("out.html", "precious")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = folder.bb("mean", "2", "-o", "out.html", status=4, preexec_fn=limit)
    assert "too large" in done.stderr
    assert folder.read("out.html") == "precious" and len(list(folder.path.iterdir())) == 1


@pytest.mark.parametrize("format", ["text", "markdown", "json", "csv", "html"])
def test_a_closed_pipe_is_a_quiet_exit(folder, format):
    reader, writer = os.pipe()
    os.close(reader)
    process = folder.start("mean", "2", "--format", format, stdout=writer)
    os.close(writer)
    assert process.communicate(timeout=PATIENCE)[1] == "" and process.returncode == 0


def test_closed_standard_descriptors_do_not_harm_the_notebook(folder):
    folder.call("sh", "-c", "benchbook run -n 2 -- true <&- >&- 2>&-")
    assert folder.json("show")["cases"][0]["n"] == 2
    assert folder.sql("pragma integrity_check") == [("ok",)]


def test_an_ignored_sigchld_is_not_inherited(folder):
    done = folder.bb(
        "--json", *RUN, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    )
    assert json.loads(done.stdout)["status"] == "complete"


def test_a_decimal_comma_in_the_locale_changes_nothing(folder):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder.home / "de"], check=True)
    german = {"LOCPATH": str(folder.home), "LC_ALL": "de"}
    assert folder.call("printf", "%.1f", "1", env=german).stdout == "1,0"
    for format in ["text", "json", "csv"]:
        words = ("mean", "1.5", "2.25", "--format", format)
        assert folder.bb(*words, env=german).stdout == folder.bb(*words).stdout


def test_colour_shows_only_on_a_terminal_that_wants_it(folder):
    folder.bb(*RUN)
    assert "\x1b[" in on_terminal(folder, "show")
    assert "\x1b" not in on_terminal(folder, "show", NO_COLOR="1")
    assert "\x1b" not in folder.bb("show").stdout


@pytest.mark.parametrize("columns", [40, 60, 80])
def test_pages_fit_the_terminal(repo, columns):
    repo.bb("run", "-n", "6", "--param", f"word=a,{'long' * 20}", "--", "echo", "{word}")
    repo.bb("hypothesis", "many words " * 20, "--expect", "2x")
    repo.write("README", "changed\n")
    repo.bb("run", "-n", "8")
    for command in ["log", "show", "compare", "report"]:
        text = on_terminal(repo, command, columns=columns, NO_COLOR="1")
        page = text.split("warning:")[0]
        assert max(map(len, page.splitlines())) <= columns, page


def test_control_characters_in_text_cannot_move_the_cursor(folder):
    text = "a\x1b[2J\x07\u202eb"
    folder.bb("hypothesis", text)
    for format in ["text", "markdown", "json", "csv"]:
        shown = on_terminal(folder, "log", "--format", format, NO_COLOR="1")
        assert "[2J" in shown and not set(shown) & set("\x1b\x07\u202e")
    assert "\x1b" not in folder.bb(text, status=2).stderr
    assert folder.json("show", "e1")["text"] == text


def test_a_name_stays_text_in_markdown_and_is_no_formula_in_csv(folder):
    name = "=`a|b` <b>*c* [d](e) \\"
    folder.bb("run", "-n", "2", "--param", f"w={name}", "--label", name, "--", "echo", "{w}")
    markdown = folder.bb("show", "--format", "markdown").stdout
    html = folder.call("cmark-gfm", "--unsafe", "-e", "table", input=markdown).stdout
    assert f'<td align="left">w={name.replace("<b>", "&lt;b&gt;")}</td>' in html
    rows = csv.reader(io.StringIO(folder.bb("log", "--format", "csv").stdout))
    cells = [cell for row in rows for cell in row]
    assert any(name in cell for cell in cells) and not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize("format", ["text", "markdown", "json", "csv", "html"])
def test_warnings_go_to_standard_error_in_every_format(folder, format):
    folder.bb("run", "-n", "4", "--param", "n=1,2", "--", "true", "{n}")
    folder.bb("run", "-n", "4", "--param", "n=1")
    done = folder.bb("compare", "r1", "last", "--format", format)
    assert "[cases-differ]" in done.stderr
    assert ("cases-differ" in done.stdout) == (format in ["markdown", "json", "html"])
