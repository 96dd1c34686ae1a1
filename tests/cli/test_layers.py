"""Dependencies between the folders point one way."""
import re

from harness import ROOT

LOWER = {"base", "model", "stats", "render"}
MIDDLE = {"db", "vcs", "measure", "import", "analysis"}
MAY_INCLUDE = {
    "base": set(),
    **{layer: {"base"} for layer in LOWER - {"base"}},
    **{layer: LOWER for layer in MIDDLE},
    "pages": LOWER | MIDDLE,
    "cli": LOWER | MIDDLE | {"pages"},
}
ONLY_USER = {"sqlite3": "db", "git2": "vcs", "cJSON": "import", "cjson": "import"}


def includes():
    """(file, its layer, what it includes) for all of the product."""
    for folder in ["cli", "db", "lib"]:
        for path in (ROOT / folder).rglob("*.[ch]"):
            name = path.relative_to(ROOT)
            layer = name.parts[1] if folder == "lib" else folder
            for header in re.findall(r'^\s*#\s*include ([<"].*)[>"]', path.read_text(), re.M):
                yield str(name), layer, header


def test_each_layer_includes_only_those_below_it():
    ours = [(name, layer, header[1:]) for name, layer, header in includes() if header[0] == '"']
    assert {layer for _, layer, _ in ours} == set(MAY_INCLUDE)
    assert [
        (name, header)
        for name, layer, header in ours
        if not header.endswith(".inc") and header.split("/")[0] not in MAY_INCLUDE[layer] | {layer}
    ] == []


def test_each_library_has_one_user():
    assert [
        (name, header)
        for name, layer, header in includes()
        if ONLY_USER.get(re.split(r"[./]", header[1:])[0], layer) != layer
    ] == []
