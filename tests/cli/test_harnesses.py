"""--harness, with the real tools. Each suite naps in two benchmarks, `steady` and `planted`.
Google's and Go's benchmarks state their own time, so no noise can reach them."""
import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import BENCHBOOK, FIXTURES, ROOT, codes

pytestmark = pytest.mark.once

SLOW, QUICK = 80, 20  # milliseconds
ROUNDS = 9  # enough for two cases, and for one round to go astray

GOOGLE = """#include <benchmark/benchmark.h>
#include <stdio.h>
#include <stdlib.h>
static void nap(benchmark::State &state, const char *name, int ms) {
    if (FILE *log = getenv("LOG") ? fopen(getenv("LOG"), "a") : NULL) {
        fprintf(log, "%%s\\n", name);
        fclose(log);
    }
    if (ms == 0) state.SkipWithError("out of naps");
    for (auto _ : state) state.SetIterationTime(ms / 1e3);
    state.counters["ms"] = ms;
}
static void steady(benchmark::State &state) { nap(state, "steady", 20); }
static void planted(benchmark::State &state) { nap(state, "planted", %d); }
BENCHMARK(steady)->Name("steady<a[1]>(+)")->UseManualTime();
BENCHMARK(planted)->UseManualTime();
BENCHMARK_MAIN();
"""
GOOGLE_BUILD = "g++ naps.cc -o naps -lbenchmark"
GOOGLE_NAMES = ["steady<a[1]>(+)/manual_time", "planted/manual_time"]

GO = """package naps
import "testing"
func nap(b *testing.B, ms float64) { b.ReportMetric(ms * 1e6, "ns/op") }
func TestNever(t *testing.T) { t.Fatal("tests are not run") }
func BenchmarkSteady(b *testing.B) { nap(b, 20) }
func BenchmarkPlanted(b *testing.B) { b.Run("size-64", func(b *testing.B) { nap(b, %d) }) }
"""

PYTEST = """import os, time
def test_steady(benchmark):
    open(os.environ.get("LOG", os.devnull), "a").write("steady\\n")
    benchmark(time.sleep, 0.02)
def test_planted(benchmark):
    benchmark(time.sleep, %d / 1000)
"""

CRITERION = """use criterion::{criterion_group, criterion_main, Criterion};
use std::{thread::sleep, time::Duration};
fn naps(c: &mut Criterion) {
    let ms = Duration::from_millis;
    let mut group = c.benchmark_group("naps");
    group.warm_up_time(ms(1)).measurement_time(ms(10));
    group.sampling_mode(criterion::SamplingMode::Flat);
    group.bench_function("steady, and with a long name", |b| b.iter(|| sleep(ms(20))));
    group.bench_function("planted", |b| b.iter(|| sleep(ms(%d))));
}
criterion_group!(all, naps);
criterion_main!(all);
"""

# It makes at least 300 iterations, so these naps are far shorter.
LIBTEST = """#![feature(test)]
extern crate test;
fn nap(ms: u64) { std::thread::sleep(std::time::Duration::from_millis(ms) / 20) }
#[bench] fn steady(b: &mut test::Bencher) { b.iter(|| nap(20)) }
#[bench] fn planted(b: &mut test::Bencher) { b.iter(|| nap(%d)) }
"""
CRATE = '[package]\nname = "naps"\nversion = "0.1.0"\nedition = "2021"\n'

CATCH2 = """#define CATCH_CONFIG_MAIN
#define CATCH_CONFIG_ENABLE_BENCHMARKING
#include <catch2/catch.hpp>
#include <fstream>
#include <unistd.h>
TEST_CASE("steady, <one>") {
    std::ofstream(getenv("LOG"), std::ios::app) << "steady\\n";
    BENCHMARK("a & b") { return usleep(20000); };
}
TEST_CASE("planted") {
    int ms = 0;
    std::ifstream("ms") >> ms;
    SECTION("inner") { BENCHMARK("nap") { return usleep(1000 * ms); }; }
}
"""

STOPWATCH = """#define BENCHBOOK_LOOP_MS 30
#include "benchbook.h"
#include <unistd.h>
int main(void) {
    FILE *log = fopen(getenv("LOG"), "a");
    BENCHBOOK_LOOP("steady") { fputs("steady\\n", log); usleep(20000); }
    BENCHBOOK_LOOP("planted") { usleep(1000 * %d); }
}
"""


def plant(repo, name, source):
    """Commits the slow suite, and leaves the quick one in the work tree."""
    repo.write(".gitignore", "/naps\n/target\nCargo.lock\n")
    repo.write(name, source % SLOW)
    repo.commit("Add the suite")
    repo.write(name, source % QUICK)


def against_head(repo, *words, rounds=ROUNDS, **options):
    return repo.json("run", "naps", "--against", "HEAD", "-n", rounds, *words, **options)


def assert_found(report, steady, planted, verdict="faster"):
    """Noise only lengthens a nap, so the bounds are wide and the verdict is what counts."""
    cases = {case["name"]: case for case in report["comparison"]["cases"]}
    assert set(cases) == {steady, planted}
    assert cases[planted]["verdict"] == verdict
    assert 2 < cases[planted]["speedup"] < 8
    assert 0.5 < cases[steady]["speedup"] < 2
    assert not {"self-timed", "output-changed", "nothing-changed"} & set(codes(report))


def case_names(report):
    return [case["name"] for case in report["cases"]]


def words_in(log):
    words = log.read_text().split() if log.exists() else []
    log.write_text("")
    return words


def test_google_benchmark(repo, log):
    plant(repo, "naps.cc", GOOGLE)
    options = ("--harness", "auto", "--build", GOOGLE_BUILD, "--env", f"LOG={log}")
    assert_found(against_head(repo, *options, "--", "./naps"), *GOOGLE_NAMES)
    counters = "SELECT value, count(*) FROM counters WHERE name = 'ms' GROUP BY value"
    assert repo.sql(counters) == [(QUICK, 3 * ROUNDS), (SLOW, ROUNDS)]

    words_in(log)
    assert case_names(repo.json("run", "-n", 2, "--case", "pl*")) == ["planted/manual_time"]
    assert set(words_in(log)) == {"planted"}
    assert case_names(repo.json("run", "-n", 2, "--case", "st*")) == GOOGLE_NAMES[:1]
    assert "planted/manual_time" in repo.bb("run", "--case", "plated*", status=2).stderr

    # Repetitions within an invocation are one sample, and the user's filter holds.
    flags = ("--benchmark_filter=planted", "--benchmark_repetitions=3")
    (case,) = repo.json("run", "naps", "-n", 2, "--", "./naps", *flags)["cases"]
    assert (case["name"], case["n"]) == ("planted/manual_time", 2)

    repo.write("naps.cc", GOOGLE % 0)
    done = repo.bb("check", "naps", "--against", "HEAD", "-n", 7, "--", "./naps", status=None)
    assert done.returncode != 0 and "planted/manual_time" in done.stdout

    repo.write("naps.cc", GOOGLE % QUICK)
    plain = repo.json("run", "--harness", "", "-n", 1, "--", "./naps")
    assert "--harness google" in json.dumps(plain["warnings"])


def test_go(repo, tmp_path):
    """Two packages, compiled once a side though their benchmarks are run many times."""
    repo.write("go.mod", "module example.org/naps\ngo 1.19\n")
    repo.write("idle/idle_test.go", "package idle\n")
    plant(repo, "deep/naps_test.go", GO)
    log = tmp_path / "go.log"
    go = repo.script(tmp_path / "go", f'echo "$1" >> {log}; exec /usr/bin/go "$@"')
    command = ("--harness", "auto", "--", go, "test", "-bench=.", "-benchtime", "3x", "./...")
    assert_found(against_head(repo, *command), "BenchmarkSteady", "BenchmarkPlanted/size-64")
    assert words_in(log) == ["list", "test", "test"] * 2
    assert repo.sql("SELECT count(*) FROM counters WHERE name = 'allocs/op'") == [(4 * ROUNDS,)]

    # On one core Go adds no suffix.
    pinned = ("taskset", "-c", min(os.sched_getaffinity(0)), "go", "test", "./...")
    report = repo.json("run", "naps", "-n", 1, "--case", "*/size-*", "--", *pinned)
    assert case_names(report) == ["BenchmarkPlanted/size-64"]

    repo.write("idle/idle_test.go", GO % QUICK)
    names = case_names(repo.json("run", "-n", 1, "--case", "BenchmarkSteady"))
    assert names == [f"BenchmarkSteady (example.org/naps/{name})" for name in ("deep", "idle")]

    repo.write("idle/idle_test.go", (GO % QUICK).replace("nap(b, 20)", 'b.Fatal("no bed")'))
    assert "no bed" in repo.bb("run", status=3).stderr
    repo.write("idle/idle_test.go", "package idle\nvar x int = missing\n")
    assert "undefined: missing" in repo.bb("run", status=3).stderr


def test_pytest_benchmark(repo, log):
    # Asking for the processor's name takes it a second each time.
    repo.write("conftest.py", "from pytest_benchmark import plugin\nplugin.get_cpu_info = dict\n")
    plant(repo, "test_naps.py", PYTEST)
    command = ("--harness", "auto", "--env", f"LOG={log}", "--", "/usr/bin/python3", "-m", "pytest")
    names = ["test_naps.py::test_steady", "test_naps.py::test_planted"]
    assert_found(against_head(repo, *command), *names)
    words_in(log)
    assert case_names(repo.json("run", "-n", 1, "--case", "*planted")) == names[1:]
    assert not words_in(log)


def criterion_library():
    """Compiling it takes a minute, so it is kept beside the binary."""
    crate = Path(BENCHBOOK).parent / "criterion"
    (crate / "src").mkdir(parents=True, exist_ok=True)
    (crate / "src/lib.rs").write_text("")
    (crate / "Cargo.toml").write_text(
        f'{CRATE}[workspace]\n[dependencies]\ncriterion = "0"\n[profile.dev]\ndebug = false\n'
    )
    debian = 'source.debian.directory="/usr/share/cargo/registry"'
    sources = ["--config", 'source.crates-io.replace-with="debian"', "--config", debian]
    environment = {"PATH": "/usr/bin:/bin", "CARGO_HOME": str(crate / "home")}
    subprocess.run(["cargo", "build", "-q", *sources], cwd=crate, env=environment, check=True)
    built = (crate / "target/debug/deps").glob("libcriterion-*.rlib")
    return max(built, key=lambda path: path.stat().st_mtime)


def test_criterion(repo):
    library = criterion_library()
    repo.env["RUSTFLAGS"] = f"-L {library.parent} --extern criterion={library}"
    target = '[[bench]]\nname = "naps"\nharness = false\n[profile.bench]\nopt-level = 0\n'
    repo.write("Cargo.toml", CRATE + target)
    repo.write("src/lib.rs", "")
    plant(repo, "benches/naps.rs", CRITERION)
    report = against_head(repo, "--harness", "criterion", "--", "cargo", "bench", "--", "naps")
    assert_found(report, "naps/steady, and with a long name", "naps/planted")
    assert case_names(repo.json("run", "-n", 1, "--case", "*planted")) == ["naps/planted"]
    assert not (repo.path / "target/criterion").exists()


def test_cargo_bench(repo):
    """An invocation takes seconds, so there are too few for a verdict; each is a steady median."""
    repo.env["RUSTC_BOOTSTRAP"] = "1"
    repo.write("Cargo.toml", CRATE)
    plant(repo, "src/lib.rs", LIBTEST)
    repo.call("cargo", "bench", "--no-run")  # which the old side must not take for its own
    report = against_head(repo, "--harness", "auto", "--", "cargo", "bench", rounds=3)
    assert_found(report, "steady", "planted", verdict="inconclusive")
    assert case_names(repo.json("run", "-n", 1, "--case", "pl*")) == ["planted"]


def test_catch2(repo, log, tmp_path):
    """It is slow to compile, so both sides share the program, and the nap is in a file."""
    program = tmp_path / "naps"
    repo.call("g++", "-x", "c++", "-", "-o", program, input=CATCH2)
    plant(repo, "ms", "%d")
    options = ("--harness", "auto", "--env", f"LOG={log}")
    report = against_head(repo, *options, "--", program, "--benchmark-samples", 3)
    assert_found(report, "steady, <one>/a & b", "planted/inner/nap")
    words_in(log)
    assert case_names(repo.json("run", "-n", 2, "--case", "*nap")) == ["planted/inner/nap"]
    assert words_in(log) == ["steady"]  # in the warm-up


def test_catch2s_xml_can_be_imported(repo):
    stored = FIXTURES / "timings/catch2.xml"
    repo.bb("import", stored)
    *timed, broken = repo.json("show", "r1")["cases"]
    names = ['naps, <short> [x]/steady & "slow"', "naps, <short> [x]/two", "other, one/s/two"]
    means = [float(mean.get("value")) for mean in ElementTree.parse(stored).iter("mean")]
    assert [(case["name"], case["wall_ns"]["mean"]) for case in timed] == list(zip(names, means))
    assert (broken["name"], broken["skipped"]) == ("bad/throws", "failed: no <way>")


def test_the_stopwatch(repo, log):
    shutil.copy(ROOT / "contrib/benchbook.h", repo.path)
    plant(repo, "naps.c", STOPWATCH)
    options = ("--harness", "auto", "--build", "cc naps.c -o naps", "--env", f"LOG={log}")
    assert_found(against_head(repo, *options, "--", "./naps"), "steady", "planted")
    words_in(log)
    assert case_names(repo.json("run", "-n", 5, "--case", "planted")) == ["planted"]
    assert len(words_in(log)) <= 4  # in the warm-up


def test_jmh_against_a_stored_report(repo, log):
    shutil.copy(FIXTURES / "timings/jmh.json", repo.path / "stored")
    repo.script(
        "java",
        f"""echo "$@" >> {log}
        case "$*" in *\\ -l) printf 'Benchmarks: \\na.Sort.run\\na.Hash.run\\n'; exit; esac
        while [ "$1" != -rff ]; do shift; done; cp stored "$2" """,
    )
    command = ("./java", "-jar", "target/benchmarks.jar", "-i", 2, "-rf", "csv")
    report = repo.json("run", "naps", "-n", 3, "--harness", "auto", "--", *command)
    sort = "a.Sort.run/kind=int/size=8"
    assert {case["name"]: case["wall_ns"]["median"] for case in report["cases"]} == {
        f"{sort} (thrpt)": (1e6 / 1 + 1e6 / 4) / 2,
        f"{sort} (avgt)": 2000,
        "a.Hash.run": 100,
        "a.Hash.brief": 100,
    }
    assert repo.sql("SELECT value FROM counters WHERE name = 'gc.alloc.rate'") == [(1.5,)] * 3
    assert "benchmarks.jar -i 2 -f 1 -foe true -rf json -rff /" in log.read_text()

    assert case_names(repo.json("run", "-n", 1, "--case", "a.Sort.run/*(avgt)")) == [
        f"{sort} (avgt)"
    ]
    assert log.read_text().endswith(" -e ^a\\.Hash\\.run$\n")
