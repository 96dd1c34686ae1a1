"""--server and --ready: each side has a warm server of its own, and none is left behind."""
import os
import signal
from pathlib import Path

import pytest

from harness import codes, wait_until

SERVER = r"""#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
int main(int argc, char **argv) {
    FILE *log = fopen(argv[2], "a");
    fprintf(log, "%d\n", getpid());
    fclose(log);
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {AF_INET, htons(atoi(argv[1])), {htonl(INADDR_LOOPBACK)}};
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 9)) {
        perror("bind");
        return 1;
    }
    for (int served = 0;;) {
        char request[999] = "";
        int client = accept(listener, 0, 0);
        if (read(client, request, sizeof request) > 0) {
            if (argc > 3 && ++served > atoi(argv[3])) {
                fputs("out of luck\n", stderr);
                return 7;
            }
            char *volatile memory = malloc(MEBIBYTES << 20);
            memset(memory, 1, MEBIBYTES << 20);
            for (clock_t end = clock() + MILLISECONDS * 1000; clock() < end;) {
            }
            free(memory);
            FILE *status = fopen("/proc/self/status", "r");
            while (fgets(request, sizeof request, status) && strncmp(request, "TracerPid", 9)) {
            }
            fclose(status);
            dprintf(client, "%s", argc > 4 ? request : "hello\n");
        }
        close(client);
    }
}
"""
LOAD = ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/$0; echo get >&3; echo 127.0.0.1:$0; cat <&3"]


def write_server(repo, milliseconds, mebibytes):
    sizes = f"#define MILLISECONDS {milliseconds}\n#define MEBIBYTES {mebibytes}\n"
    repo.write("server.c", sizes + SERVER)


@pytest.fixture
def served(repo):
    write_server(repo, 40, 64)
    repo.write(".gitignore", "server\n")
    repo.commit("Add a server")
    return repo


def options(log, arguments="", load=LOAD):
    server = f"./server {{port}} {log} {arguments}"
    return ["--build", "cc -o server server.c", "--server", server, "--", *load, "{port}"]


def started(log):
    return [int(word) for word in log.read_text().split()]


def are_gone(log):
    return not any(Path(f"/proc/{pid}").exists() for pid in started(log))


def values(repo, name, run):
    rows = repo.sql("SELECT value FROM counters WHERE name = ? AND run_id = ?", name, int(run[1:]))
    return [value for (value,) in rows]


@pytest.mark.parametrize("namespace", ["on", "off"])
def test_each_side_has_one_server_whose_cpu_time_and_memory_are_measured(served, log, namespace):
    served.env["BENCHBOOK_NAMESPACE"] = namespace
    write_server(served, 10, 1)
    run = served.json("run", "-n", 6, "--against", "HEAD", *options(log))
    assert len(started(log)) == 2 and are_gone(log)
    assert not {"nothing-changed", "output-changed", "sides-unchecked"} & set(codes(run))
    old, new = run["control"], run["id"]
    assert len(values(served, "server-cpu", new)) == 6
    assert min(values(served, "server-cpu", old)) >= 40e6
    assert 10e6 <= min(values(served, "server-cpu", new)) < 40e6
    assert min(values(served, "server-rss", old)) > 60 << 20
    assert max(values(served, "server-rss", new)) < 16 << 20


def test_a_change_that_the_server_never_reads_is_none(served, log):
    served.write("README", "more\n")
    run = served.json("run", "-n", 6, "--against", "HEAD", *options(log))
    assert "nothing-changed" in codes(run)


def test_no_timed_execution_meets_a_traced_server(served, log):
    load = [*LOAD[:2], LOAD[2] + f" >>{log}.answers"]
    served.bb("run", "-n", 3, *options(log, "99 tell", load))
    tracers = Path(f"{log}.answers").read_text().split()[1::2]
    assert tracers[0] != "0" and tracers[1:] == ["0"] * 3


def test_a_server_that_dies_is_quoted_and_the_samples_so_far_are_kept(served, log):
    done = served.bb("run", "-n", 9, *options(log, "4"), status=3)
    assert "the server exited with status 7, saying:\n  out of luck" in done.stderr
    run = served.json("show")
    assert (run["status"], run["cases"][0]["n"]) == ("failed", 3)  # and one warm-up


def test_ready_is_asked_until_it_succeeds(folder, log):
    server = f"sleep 0.2; touch up; echo $$ >{log}; exec sleep 999"
    folder.bb("run", "-n", 3, "--server", server, "--ready", "test -e up", "--", "test", "-e", "up")
    assert are_gone(log)


@pytest.mark.parametrize("ready", [["--ready", "echo not yet; false"], []])
def test_a_server_that_is_never_ready_is_quoted(folder, log, ready):
    server = f"trap '' TERM; echo $$ >{log}; echo loading {{port}}; exec sleep 999"
    done = folder.bb("run", "--timeout", "2s", "--server", server, *ready, "--", "true", status=3)
    assert "the server was not ready within 2" in done.stderr and "loading" in done.stderr
    assert are_gone(log)


def test_a_server_that_puts_itself_in_the_background_is_still_ended(served, log):
    words = options(log)
    words[3] = f"setsid -f {words[3]}"
    run = served.json("run", "-n", 3, *words)
    assert min(values(served, "server-cpu", run["id"])) >= 40e6 and are_gone(log)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_it_ends_with_benchbook(served, log, number):
    running = served.start("run", "-n", 100000, *options(log))
    wait_until(lambda: log.exists() and started(log))
    os.kill(running.pid, number)
    running.communicate()
    wait_until(lambda: are_gone(log))


def test_ready_needs_a_server(folder):
    assert "no --server" in folder.bb("run", "--ready", "true", "--", "true", status=2).stderr


@pytest.mark.once
def test_requests_a_second_under_wrk_are_judged(served, log):
    answer = r'"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"'
    for milliseconds in (100, 5):
        write_server(served, milliseconds, 1)
        served.write("server.c", served.read("server.c").replace(r'"hello\n"', answer))
        served.commit("Answer in HTTP")
    rate = ["--metric", "rps:higher=Requests/sec: +([0-9.]+)", "--judge", "rps"]
    words = [*options(log)[:5], "wrk", "-t1", "-c1", "-d1s", "http://127.0.0.1:{port}/"]
    words[3] = f"trap '' PIPE; {words[3]}"
    run = served.json("run", "-n", 6, "--against", "HEAD~1", "--no-output-check", *rate, *words)
    assert (run["comparison"]["metric"], run["comparison"]["verdict"]) == ("rps", "better")
    assert max(values(served, "rps", run["control"])) <= 1000 / 100
