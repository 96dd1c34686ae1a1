"""Pages in a real browser: nothing fails, nothing is fetched, nothing collides, text stays text."""
import json
import os
import random
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common import utils

MARKUP = '</title></svg></pre><img src=x onerror="alert(1)"><script>alert(2)</script>&amp;'
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe""".split()

# Labels of one chart that overlap, and labels that leave the page. A text's box is taller than its
# letters, so boxes may share two pixels.
COLLISIONS = """
const found = [];
for (const figure of document.querySelectorAll('figure')) {
  const labels = [...figure.querySelectorAll('text')]
    .map(text => [text.textContent, text.getBoundingClientRect()])
    .filter(([, box]) => box.width > 0);
  labels.forEach(([name, a], i) => {
    if (a.left < 0 || a.right > document.documentElement.clientWidth) found.push([name, 'edge']);
    for (const [other, b] of labels.slice(0, i))
      if (a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2)
        found.push([name, other]);
  });
}
return found;
"""


class LoopbackService(Service):
    """A bare Debian root has no /etc/hosts, so the name "localhost" does not resolve."""

    @property
    def service_url(self):
        return f"http://127.0.0.1:{self.port}"

    def is_connectable(self):
        return utils.is_connectable(self.port, "127.0.0.1")


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    service = LoopbackService(shutil.which("chromedriver"))
    with webdriver.Chrome(service=service, options=options) as driver:
        yield driver


def visit(browser, project, *words):
    """Opens a command's page with everything unfolded."""
    page = project.home / f"{words[0]}.html"
    project.bb(*words, "-o", page)
    browser.get_log("performance")
    browser.get(page.as_uri())
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = {
        event["params"]["request"]["url"]
        for event in events
        if event["method"] == "Network.requestWillBeSent"
    }
    assert asked - {"data:,"} == {page.as_uri()}
    assert browser.get_log("browser") == []
    browser.execute_script("document.querySelectorAll('details').forEach(it => it.open = true)")


def check_layout(browser):
    assert browser.execute_script("return document.querySelectorAll('figure text').length") > 0
    for width in [320, 390, 460, 780, 1280]:
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": True}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        assert browser.execute_script(COLLISIONS) == [], width


def import_times(project, medians):
    noise = random.Random(repr(medians))
    rows = [
        f"{name},{median * noise.lognormvariate(0, 0.03):.0f}\n"
        for name, median in medians.items()
        for _ in range(20)
    ]
    project.write("times.csv", "case,wall_ns\n" + "".join(rows))
    project.bb("import", "times.csv", "-b", "suite")
    project.sql(
        "update runs set experiment_id = (select max(id) from experiments)"
        " where id = (select max(id) from runs)"
    )


def test_markup_in_a_hypothesis_a_name_or_a_diff_is_shown_as_text(browser, repo):
    repo.bb("run", "<i>name", "-n", "10", "--param", f"w={MARKUP},b", "--", "echo", "{w}")
    repo.bb("goal", "2x")
    repo.bb("hypothesis", f"guess {MARKUP}", "--expect", "1.5x")
    repo.write("README", f"line {MARKUP}\n")
    repo.bb("run", "-n", "10")
    repo.bb("conclude", "--keep", f"so {MARKUP}")
    visit(browser, repo, "report")
    text = browser.execute_script("return document.body.innerText")
    for start in ["w=", "guess ", "+line ", "so "]:
        assert start + MARKUP in text
    assert "<i>name" in browser.title
    assert browser.execute_script("return document.querySelector('script, img, i')") is None
    assert browser.execute_script("return document.querySelector('details pre .good') !== null")
    check_layout(browser)


def test_charts_of_many_cases_and_experiments_stay_legible(browser, folder):
    medians = {f"BenchmarkWideMMMName/size={4**i}": 1000 * 3**i for i in range(12)}
    import_times(folder, medians)
    folder.bb("goal", "3x")
    for step in range(12):
        folder.bb("hypothesis", f"Step {step}", "--expect", "1.1x")
        faster = {name: median / 1.1 for name, median in medians.items()}
        import_times(folder, {**faster, f"extra{step}": 5})
        folder.bb("conclude", "--keep" if step % 3 else "--discard")
        medians = faster if step % 3 else medians
    for command in ["report", "compare", "show"]:
        visit(browser, folder, command)
        check_layout(browser)


def test_names_in_a_flame_graph_and_a_timeline_stay_text_and_apart(browser, folder):
    name = MARKUP.replace(";", "")
    sizes = random.Random(1)
    stacks = [f"main;{name};std::vector<int>::wide_名前_{i}(int) {i * i}" for i in range(1, 12)]
    spans = [
        f"span {thread % 2} {thread} {i * 10**7} {sizes.choice([1, 2, 2, 2, 9]) * 10**6} 0 {region}"
        for thread in range(3)
        for i in range(8)
        for region in [name, f"{name};a rather long name of a region"]
    ]
    for lines in stacks, spans:
        folder.write("profile.txt", "\n".join(lines) + "\n")
        visit(browser, folder, "profile", "--from", "profile.txt")
        tips = "return [...document.querySelectorAll('rect title')].map(it => it.textContent)"
        assert any(tip.startswith(name) for tip in browser.execute_script(tips))
        assert browser.execute_script("return document.querySelector('script, img')") is None
        check_layout(browser)


def test_the_layout_check_sees_labels_that_do_collide(browser, folder):
    visit(browser, folder, "amdahl", "--part", "60%:3x")
    browser.execute_script(
        "document.querySelectorAll('g').forEach(it => it.style.display = 'inline')"
    )
    assert browser.execute_script(COLLISIONS) != []


def test_the_page_follows_the_dark_theme_but_prints_on_white(browser, folder):
    visit(browser, folder, "amdahl", "--part", "60%:3x")
    check_layout(browser)
    reds = []
    for media, scheme in [("screen", "light"), ("screen", "dark"), ("print", "dark")]:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"media": media, "features": features}
        )
        colour = browser.execute_script("return getComputedStyle(document.body).backgroundColor")
        reds.append(int(colour[4:].split(",")[0]))
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {})
    assert reds[0] > 240 and reds[1] < 40 and reds[2] == 255
