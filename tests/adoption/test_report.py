"""How cudart-lite report runs a program and writes its files, on the simulated driver."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys

import pytest
from reporting import MIB, at
from tools import output_of


def test_keeps_input_output_and_status(report):
    done, data = report("sh", "-c", "cat; echo own >&2; exit 7", input="text")
    assert (done.returncode, done.stdout, data["exit_status"]) == (7, "text", 7)
    assert done.stderr.startswith("own\n") and "No process was seen" in done.stderr


def test_the_program_inherits_what_it_would_under_run(build):
    look = ["sh", "-c", "grep Sig[BI] /proc/self/status; ls /proc/self/fd"]
    outputs = [build.attempt([build.command, verb, *look]).stdout for verb in ("run", "report")]
    assert outputs[0] == outputs[1] != ""


def test_ends_as_the_program_did(report, planted):
    done, data = report(planted, "die")
    assert (done.returncode, data["signal"], data["exit_status"]) == (-9, 9, None)
    assert report("./absent")[0].returncode == 127


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_reports_after_an_interruption(build, planted, number):
    command = [build.command, "report", "sh", "-c", '"$0" leak; exec sleep 60', planted]
    env = build.environment("lite", "simulated")
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A shell ignores SIGINT in its background jobs.
    with subprocess.Popen(["env", "--default-signal", *command], env=env, **options) as process:
        assert process.stdout.readline() == "done\n"
        process.send_signal(number)
        text = process.communicate(timeout=30)[1]
    assert process.returncode == -number and at("leaked") in text


def test_reports_each_process_and_findings_first(build, report, planted):
    script = 'for i in 1 2 3 4 5 6; do "$0" launch & done; wait; "$1" run "$0" exhaust'
    done, data = report("--cuda", "13", "sh", "-c", script, planted, build.command)
    assert len({process["pid"] for process in data["processes"]}) == 7
    assert "And 1 more." in done.stderr and data["processes"][-1]["out_of_memory"]
    assert "OUT OF MEMORY" in done.stderr


def test_does_not_wait_for_what_was_left_running(report):
    done, data = report("sh", "-c", "(read _ </dev/zero) >/dev/null 2>&1 & echo $!", timeout=10)
    os.kill(int(done.stdout), signal.SIGKILL)
    assert done.returncode == 0 and data["others_running"] == [int(done.stdout)]
    assert "in the background" in done.stderr and "No process" not in done.stderr


COUNTS_SIGNALS = """#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static volatile int seen;
static void note(int number) { seen++; }
int main(int count, char **words) {
    signal(SIGTERM, note);
    if (count > 1) setpgid(0, 0);
    puts("ready"), fflush(stdout);
    while (!seen) {}
    usleep(400000);
    return seen;
}"""


@pytest.mark.parametrize(
    ("kill", "words"), [(os.kill, []), (os.killpg, []), (os.killpg, ["in its own group"])]
)
def test_a_signal_arrives_once(build, compile_c, kill, words):
    command = [build.command, "report", compile_c("app", COUNTS_SIGNALS), *words]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "start_new_session": True}
    with subprocess.Popen(command, env=build.environment("lite", "simulated"), **options) as job:
        assert job.stdout.readline() == b"ready\n"
        # It answers only once it is ready for signals.
        while build.attempt([build.command, "status", str(job.pid)]).returncode != 0:
            assert job.poll() is None
        kill(job.pid, signal.SIGTERM)
        assert job.wait(timeout=30) == 1


def test_a_file_can_be_named_after_the_process(build, tmp_path):
    done = build.attempt(
        [
            build.command,
            "report",
            "--json",
            "%p.json",
            "--trace",
            "%p.%p",
            "sh",
            "-c",
            "echo $PPID",
        ],
        cwd=tmp_path,
    )
    pid = done.stdout.strip()
    assert {path.name for path in tmp_path.iterdir()} == {f"{pid}.json", f"{pid}.{pid}"}


PYTHON = """import ctypes, os, sys
runtime = ctypes.CDLL("libcudart.so.13")
def allocate(size):
    assert runtime.cudaMalloc(ctypes.byref(ctypes.c_void_p()), ctypes.c_size_t(size)) == 0
def again(size):
    assert runtime.cudaMalloc(ctypes.byref(ctypes.c_void_p()), ctypes.c_size_t(size)) == 0
assert hasattr(runtime, "cudartLiteGetCounter")
if os.fork() == 0:
    allocate(1)
    sys.exit()
os.wait()
for _ in range(3):
    allocate(1 << 20)
    again(1 << 10)
if os.fork() == 0:
    sys.exit(runtime.cudaFree(None))
os.wait()
"""


def test_python_keeps_memory_and_its_lines_are_named(report, tmp_path):
    (tmp_path / "script.py").write_text(PYTHON)
    data = report("--cuda", "13", sys.executable, "script.py", cwd=tmp_path)[1]
    child, parent, late_child = data["processes"]
    assert late_child["errors"][0]["error"] == "cudaErrorInitializationError"
    assert not parent["leaks"] and child["peak_device_bytes"] == 1
    assert parent["peak_device_bytes"] == 3 * MIB + 3072
    if sys.version_info >= (3, 10):
        places = [(row["place"], row["count"]) for row in parent["kept"]]
        assert places == [("script.py:4 in allocate", 3), ("script.py:6 in again", 3)]


def test_says_what_staging_carried(report, tmp_path):
    code = """import ctypes
runtime, device = ctypes.CDLL("libcudart.so.13"), ctypes.c_void_p()
runtime.cudaMalloc(ctypes.byref(device), 8 << 20)
assert runtime.cudaMemcpy(device, bytes(8 << 20), 8 << 20, 1) == 0"""
    for threads, words in (("2", "1 large (8.0 MiB)"), ("0", "no worker threads")):
        env = {"CUDART_LITE_COPY_THREADS": threads}
        done, data = report("--cuda", "13", sys.executable, "-c", code, env=env)
        assert words in done.stderr
        assert data["processes"][0]["staging"]["ring.copies"] == (threads == "2")


def test_it_needs_no_other_program(report, planted):
    data = report(planted, "fault", env={"PATH": "/absent", "SIM_FAULTING_KERNEL": "astray"})[1]
    (suspect,) = data["processes"][0]["fault"]["suspects"]
    assert "write_astray<int>" in suspect["kernels"][0] and at("astray") in suspect["place"]


def test_without_symbols_it_prints_offsets(report, planted, tmp_path):
    output_of("strip", planted, "-o", tmp_path / "app")
    data = report(tmp_path / "app", "fault", env={"SIM_FAULTING_KERNEL": "astray"})[1]
    (suspect,) = data["processes"][0]["fault"]["suspects"]
    lines = output_of("addr2line", "-e", planted, *re.findall(r"0x\w+", suspect["place"]))
    assert suspect["place"].startswith("app+0x") and at("astray") in lines


def test_without_debug_information_it_names_the_function(report, planted, tmp_path):
    output_of("strip", "--strip-debug", planted, "-o", tmp_path / "app")
    data = report(tmp_path / "app", "fault", env={"SIM_FAULTING_KERNEL": "astray"})[1]
    (suspect,) = data["processes"][0]["fault"]["suspects"]
    assert re.fullmatch(r"app\+0x\w+ in fault", suspect["place"])


def test_names_stay_text(report, planted, tmp_path):
    program = os.fsencode(tmp_path) + b'/a"\\\x1b[2J\n\xff\xc2\x9b'
    output_of("strip", planted, "-o", program)
    trace = tmp_path / "trace.json"
    done, data = report("--trace", trace, program, "leak")
    assert data["processes"][0]["command"] == 'a"\\\x1b[2J\n\ufffd\x9b'
    assert json.loads(trace.read_text())["traceEvents"][0]["args"]["name"].startswith('a"\\\x1b')
    assert "\x1b" not in done.stderr and r'a"\\x1b[2J\x0a\xff\xc2\x9b' in done.stderr


def test_the_trace_has_calls_copies_and_threads(report, planted, tmp_path):
    trace = tmp_path / "trace.json"
    report("--trace", trace, "--cuda", "13", "sh", "-c", '"$0" none; "$0" time', planted)
    calls = [each for each in json.loads(trace.read_text())["traceEvents"] if each["ph"] == "X"]
    launches = [call for call in calls if call["name"].endswith("fine(int*)")]
    assert len(launches) == 901 and len({call["tid"] for call in launches}) == 5
    copies = [call for call in calls if call["cat"] == "copy"]
    assert [call["args"]["bytes"] for call in copies] == [MIB] * 200
    assert at("blocking") in copies[0]["args"]["place"]
    assert all(one["ts"] + one["dur"] <= two["ts"] for one, two in zip(copies, copies[1:]))


def test_a_long_trace_is_cut_and_says_so(report, planted):
    assert (
        "trace was cut after 1000000 of" in report("--trace", os.devnull, planted, "poll")[0].stderr
    )


def test_a_full_disk_loses_only_the_files(build, planted):
    options = ["--json", "/dev/full", "--trace=/dev/full"]
    done = build.attempt([build.command, "report", *options, planted, "leak"])
    assert (done.returncode, done.stdout) == (0, "done\n") and "LEAKS" in done.stderr
    assert done.stderr.count("cannot write /dev/full: No space left") == 2


def test_a_limit_on_file_size_loses_only_the_report(report, planted):
    done, data = report("--cuda", "13", "sh", "-c", 'ulimit -f 100; exec "$0" leak', planted)
    assert (done.returncode, data["unrecorded_processes"]) == (0, 1) and "is lost" in done.stderr


def test_refuses_before_running(build, planted, tmp_path):
    program = shutil.copy(planted, tmp_path)
    for words, complaint in (
        (["--json", tmp_path / "absent/file", planted, "leak"], "No such file"),
        (["--json", program, "leak"], "it is a program"),
        (["--json", "--trace", "file", planted], "takes a file"),
        (["--json", "file"], "needs a program"),
    ):
        done = build.attempt([build.command, "report", *words], cwd=tmp_path)
        assert (done.returncode, done.stdout) == (125, "") and complaint in done.stderr
    assert os.path.getsize(program) == planted.stat().st_size


@pytest.mark.parametrize(
    ("file", "redirection"),
    [
        ("/dev/stdout", ">>log"),
        ("log", ">>log"),
        ("/dev/fd/3", "3>>log >&3"),
        ("/dev/stdout", ">log"),
    ],
)
def test_continues_a_file_that_is_open(build, tmp_path, file, redirection):
    (tmp_path / "log").write_text("yesterday\n")
    script = f"{build.command} report --json {file} echo trained {redirection}"
    assert build.attempt(["sh", "-c", script], cwd=tmp_path).returncode == 0
    before, data = (tmp_path / "log").read_text().split("trained\n")
    assert before == ("" if redirection == ">log" else "yesterday\n")
    assert json.loads(data)["exit_status"] == 0


@pytest.mark.parametrize(
    ("text", "mode", "words", "complaint"),
    [
        ("#!/bin/sh\n", 0o644, "report --trace ./own true", "it is a program"),
        ("echo trained\n", 0o755, "report --json own true", "it is a program"),
        ("print(1)\n", 0o644, "report --trace own data.txt", "data.txt is no program"),
        ('{"a": 1}', 0o644, "report --json own cat ./own", "given that file too"),
        ("1,2\n", 0o644, "report --json own cat <own", "given that file too"),
        ('{"a": 1}', 0o644, "report --json own --trace ./own true", "names that file too"),
        ('{"a": 1}', 0o644, "report --json own --trace absent/file true", "No such file"),
        ("#!/bin/sh\n", 0o755, "image -o own /bin/true", "it is a program"),
    ],
)
def test_keeps_a_file_named_by_mistake(build, tmp_path, text, mode, words, complaint):
    own = tmp_path / "own"
    own.write_text(text)
    own.chmod(mode)
    done = build.attempt(["sh", "-c", f"{build.command} {words}"], cwd=tmp_path)
    assert done.returncode != 0 and complaint in done.stderr
    assert own.read_text() == text


def test_replaces_an_earlier_report_where_every_file_is_executable(report, tmp_path):
    report("sh", "-c", "exit 100")
    (tmp_path / "report.json").chmod(0o755)
    assert report("true")[1]["exit_status"] == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize("user", [0, 54321])
def test_a_late_child_gives_its_record_to_no_other_user(build, planted, user):
    printed = build.attempt([build.command, "report", "--cuda", "13", "env", "-0"]).stdout
    env = dict(entry.split("=", 1) for entry in printed.split("\0") if entry)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("\0" + env["CUDART_LITE_REPORT_TO"])
        os.seteuid(user)
        listener.listen()
        os.seteuid(0)
        listener.settimeout(30)
        assert build.attempt([planted, "leak"], env=env).stdout == "done\n"
        with listener.accept()[0] as link:
            assert len(socket.recv_fds(link, 1, 1)[1]) == (user == 0)


def test_says_when_nothing_can_be_recorded(report, planted):
    done, data = report(planted, "leak", env={"CUDART_LITE_DRIVER_FRONT": "0"})
    assert done.stdout == "done\n" and not data["processes"]
    assert "without the driver front" in done.stderr
