"""The shape of the source, as docs/architecture.md gives it."""
import graphlib
import re
from collections import Counter, defaultdict

from harness import ROOT

LEVELS = [
    {"base"},
    {"model", "stats", "render"},
    {"db", "vcs", "measure", "import", "analysis"},
    {"workspace", "notebook"},
    {"session", "pages"},
    {"cli"},
]
LEVEL_OF = {layer: level for level, layers in enumerate(LEVELS) for layer in layers}
WRITE_DOCUMENTS = {"render", "pages", "cli"}
ONLY_USER = {"sqlite3": "db", "git2": "vcs", "cJSON": "import", "cjson": "import"}

# By the name that an #include gives them.
SOURCES = {
    str(path.relative_to(ROOT)).removeprefix("lib/"): path.read_text()
    for folder in ["cli", "db", "lib"]
    for path in (ROOT / folder).rglob("*.[ch]")
}


def layer_of(name):
    return name.split("/")[0]


def includes(opening):
    return [
        (name, header)
        for name, text in SOURCES.items()
        for header in re.findall(rf'^\s*#\s*include {opening}(.*\.h)[>"]', text, re.M)
    ]


def files_with(pattern):
    return {name for name, text in SOURCES.items() if re.search(pattern, text)}


def test_each_layer_includes_only_those_below_it():
    assert {layer_of(name) for name in SOURCES} == set(LEVEL_OF)
    assert [
        (name, header)
        for name, header in includes('"')
        if layer_of(name) != layer_of(header)
        and LEVEL_OF[layer_of(header)] >= LEVEL_OF[layer_of(name)]
    ] == []


def test_there_is_no_circle_of_includes():
    """A source and its header are one module."""
    needs = defaultdict(set)
    for name, header in includes('"'):
        needs[name[:-2]] |= {header[:-2]} - {name[:-2]}
    order = list(graphlib.TopologicalSorter(needs).static_order())
    assert order.index("base/arena") < order.index("cli/main")


def test_each_library_has_one_user():
    assert [
        (name, header)
        for name, header in includes("<")
        if ONLY_USER.get(re.split(r"[./]", header)[0], layer_of(name)) != layer_of(name)
    ] == []


def test_only_pages_and_commands_write_documents():
    writing = files_with(r"\bdoc_\w+\(|\bcell_text\(")
    assert {layer_of(name) for name in writing} == WRITE_DOCUMENTS


def test_only_cli_reads_options_or_prints():
    printing = files_with(r"\boption_(given|values?)\(|[(,] ?std(out|err)[,)]")
    # When memory runs out, there is no way to hand an error up.
    assert {layer_of(name) for name in printing - {"base/arena.c"}} == {"cli"}


def test_runs_are_chosen_in_one_file():
    choosing = files_with(r"\(RunFilter\)\{|RunFilter \w+ = \{")
    assert choosing == {"notebook/run_queries.c"}


def test_no_two_structs_share_a_name():
    names = Counter(
        name for text in SOURCES.values() for name in re.findall(r"^\} (\w+);", text, re.M)
    )
    assert "Run" in names and [name for name, count in names.items() if count > 1] == []


def test_cli_is_under_a_fifth_of_the_source():
    lines = Counter()
    for name, text in SOURCES.items():
        lines[layer_of(name)] += text.count("\n")
    assert 0 < lines["cli"] < lines.total() / 5


def test_no_call_hides_in_a_condition():
    """As in TRY(condition ? call() : 0), where a plain `if` belongs."""
    assert files_with(r"\bTRY\((?:[^(),;?]|\((?:[^()]|\([^()]*\))*\))*\?") == set()
