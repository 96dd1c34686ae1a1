"""The shape of the source, as docs/architecture.md gives it."""
import re
from collections import Counter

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


def test_each_library_has_one_user():
    assert [
        (name, header)
        for name, header in includes("<")
        if ONLY_USER.get(re.split(r"[./]", header)[0], layer_of(name)) != layer_of(name)
    ] == []


def test_only_cli_reads_options_or_prints():
    printing = files_with(r"\boption_(given|values?)\(|[(,] ?std(out|err)[,)]")
    # When memory runs out, there is no way to hand an error up.
    assert {layer_of(name) for name in printing - {"base/arena.c"}} == {"cli"}


def test_cli_is_under_a_fifth_of_the_source():
    lines = Counter()
    for name, text in SOURCES.items():
        lines[layer_of(name)] += text.count("\n")
    assert 0 < lines["cli"] < lines.total() / 5
