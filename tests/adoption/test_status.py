"""What cudart-lite status and report --stuck say of a job that hangs."""

import contextlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from reporting import KERNEL, MIB, SCRIPT, at, environment_for

from harness import has_gpu

RANKS = 'for rank in 0 1 2 3; do RANK=$rank "$@" & done; wait'


class Job:
    def __init__(self, build, folder, words, driver, env, ranks):
        self.build, self.log, self.report = build, folder / "log", folder / "report.json"
        env = build.environment("vendor", driver) | {"SIM_ENDLESS_KERNEL": "endless"} | env
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [build.command, "report", "--json", self.report, *words],
                env=env,
                stdout=subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
        for _ in range(ranks):
            assert self.process.stdout.readline() == b"ready\n", self.log.read_text()

    def status(self, *words, pid=None):
        return self.build.attempt(
            [self.build.command, "status", *words, str(pid or self.process.pid)]
        )

    def processes_once(self, holds):
        for _ in range(300):
            (job,) = json.loads(self.status("--json").stdout)["jobs"]
            if holds(job["processes"]):
                return job["processes"]
            time.sleep(0.1)
        pytest.fail(self.status().stdout)

    def end(self):
        """Returns the report's text and processes."""
        self.process.terminate()
        self.process.wait(timeout=60)
        return self.log.read_text(), json.loads(self.report.read_text())["processes"]


@pytest.fixture
def start(build, tmp_path):
    jobs = []

    def start(*words, driver="simulated", env=None, ranks=1):
        env = {"EXPECT_RUNTIME": "lite"} | (env or {})
        jobs.append(Job(build, tmp_path, words, driver, env, ranks))
        return jobs[-1]

    yield start
    for job in jobs:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(job.process.pid, signal.SIGKILL)
        job.process.communicate()


@pytest.fixture(params=["simulated", "gpu", "gpu_static"])
def hanging(request, start, planted):
    if request.param == "simulated":
        return start(planted, "hang")
    if not has_gpu():
        pytest.skip("needs a GPU")
    static = request.param == "gpu_static"
    env = {"EXPECT_RUNTIME": "vendor" if static else "lite"}
    return start(f"{planted}{'_static' * static}", "hang", driver="real", env=env)


def both_wait(processes):
    return sum(wait["seconds"] > 0.2 for each in processes for wait in each["waits"]) == 2


def check_standing(process, text):
    blocked, polling = sorted(process["waits"], key=lambda wait: wait["polls"])
    kernel, copy = sorted(process["unfinished"], key=lambda work: "copy_bytes" in work)
    assert at("hangs") in blocked["place"] and blocked["call"] == "cuStreamSynchronize"
    assert at("polls") in polling["place"] and polling["polls"] and not blocked["polls"]
    assert blocked["thread"] == process["pid"] != polling["thread"]
    assert at("endless") in kernel["place"] and "endless()" in kernel["kernels"][0]
    assert at("held up") in copy["place"] and copy["copy_bytes"] == 4096
    assert kernel["grid"] == [3, 1, 1] and kernel["seconds"] >= blocked["seconds"] > 0.2
    assert [(each["device"], each["held_bytes"]) for each in process["devices"]] == [(0, MIB)]
    assert all(at(tag) in text for tag in ("hangs", "polls", "endless", "held up"))
    assert "no fault" not in text and not process["all_well"]


def test_names_the_calls_and_the_work_while_it_hangs_and_after(hanging):
    (process,) = hanging.processes_once(both_wait)
    check_standing(process, hanging.status().stdout)
    assert process["ending"] == "running" and hanging.process.poll() is None
    text, (process,) = hanging.end()
    check_standing(process, text)
    assert "ENDED IN A CALL" in text and process["signal"] == signal.SIGTERM


def test_names_a_copy_that_hangs_after_work_that_has_finished(report_main):
    before = "static void for_ever(void *unused) { pause(); }"
    (process,) = report_main(
        f"""{KERNEL} CUdeviceptr memory; MUST(cuMemAlloc(&memory, 64));
        MUST(LAUNCH(0) || cuMemcpyDtoDAsync(memory, memory + 32, 1, 0));
        MUST(cuLaunchHostFunc(0, for_ever, 0) || cuMemcpyDtoDAsync(memory, memory + 32, 2, 0));
        MUST(cuMemcpyDtoDAsync(memory, memory + 32, 3, 0) || LAUNCH(0));
        alarm(1); cuCtxSynchronize()""",
        before=before,
    )[1]
    assert [work.get("copy_bytes") for work in process["unfinished"]] == [2]


def test_loses_no_work_among_many_threads_streams_and_resets(report_main):
    before = """#include <pthread.h>
    static CUcontext shared; static CUkernel kernel; static CUdeviceptr memory;
    static void *work(void *unused) {
        MUST(cuCtxSetCurrent(shared));
        for (int i = 0; i < 100; i++) {
            CUstream own; MUST(cuStreamCreate(&own, 1));
            MUST(LAUNCH(own) || cuMemcpyDtoDAsync(memory, memory + 32, 1, own) || LAUNCH(own));
            MUST(LAUNCH(0) || LAUNCH(CU_STREAM_PER_THREAD) || cuStreamSynchronize(own));
            MUST(cuStreamDestroy(own));
        }
        return 0;
    }"""
    (process,) = report_main(
        f"""for (int round = 0; round < 3; round++) {{
            pthread_t threads[4]; CUkernel *global = &kernel;
            {{ {KERNEL} shared = context; *global = kernel; }}
            MUST(cuMemAlloc(&memory, 64));
            for (int i = 0; i < 4; i++) MUST(pthread_create(&threads[i], 0, work, 0));
            for (int i = 0; i < 4; i++) MUST(pthread_join(threads[i], 0));
            MUST(round < 2 ? cuDevicePrimaryCtxReset(0) : cuCtxSynchronize());
        }}
        return 1""",
        "-pthread",
        before=before,
    )[1]
    assert process["devices"][0]["launches"] == 4800
    assert not process["unfinished"] and not process["unseen"] and not process["errors"]


def test_finds_the_job_by_any_of_its_processes_or_by_none(build, start, planted):
    job = start("--cuda", "13", "sh", "-c", '"$0" hang; exit', planted)
    (process,) = job.processes_once(both_wait)
    for pid in (process["pid"], os.getpid()):
        assert at("hangs") in job.status(pid=pid).stdout
    jobs = json.loads(build.attempt([build.command, "status", "--json"]).stdout)["jobs"]
    assert process["pid"] in [each["pid"] for job in jobs for each in job["processes"]]


def test_says_why_it_finds_no_job(build):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        for word, status, complaint in (
            (str(other.pid), 1, "does not run under cudart-lite report"),
            ("2147483647", 1, "there is no process"),
            ("train.py", 2, "takes a process id"),
        ):
            done = build.attempt([build.command, "status", word])
            assert (done.returncode, done.stdout) == (status, "") and complaint in done.stderr


def socket_of(job):
    names = [line.split()[-1] for line in Path("/proc/net/unix").read_text().splitlines()]
    return "\0" + next(n for n in names if f"@cudart-lite-status-{job.process.pid}-" in n)[1:]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_answers_no_other_user(build, start, planted, tmp_path_factory):
    job = start(planted, "hang")
    job.processes_once(both_wait)
    with socket.socket(socket.AF_UNIX) as link:
        name = socket_of(job)
        os.seteuid(54321)
        link.connect(name)
        os.seteuid(0)
        with contextlib.suppress(ConnectionError):
            link.send(b"t")
            assert link.recv(1) == b""
    with open(shutil.copy(build.command, tmp_path_factory.mktemp("bin"))) as command:
        words = [f"/proc/self/fd/{command.fileno()}", "status", str(job.process.pid)]
        done = build.attempt(words, user=54321, pass_fds=[command.fileno()])
    assert (done.returncode, done.stdout) == (1, "") and "another user's" in done.stderr


def test_a_client_that_says_nothing_holds_nothing_up(start, planted):
    job = start(planted, "hang")
    job.processes_once(both_wait)
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(socket_of(job))
        assert at("hangs") in job.status().stdout
        assert "ENDED IN A CALL" in job.end()[0]


@pytest.mark.parametrize("limit", ["0.3", "300 MS", "0.005min"])
def test_stuck_prints_once_and_lets_the_job_go_on(start, planted, limit):
    job = start("--stuck", limit, planted, "hang")
    job.processes_once(lambda each: both_wait(each) and each[0]["waits"][0]["seconds"] > 1)
    text = job.log.read_text()
    assert text.count("has waited for 300.0 ms") == 1 and at("endless") in text
    assert job.process.poll() is None


def test_stuck_is_silent_about_short_waits(report, planted):
    done = report("--stuck", "1h", planted, "time")[0]
    assert done.returncode == 0 and "waited" not in done.stderr


def someone_differs(processes):
    return any(each["differs"] and each["waits"] for each in processes)


def test_points_out_the_rank_that_differs(start, planted):
    job = start("--cuda", "13", "sh", "-c", RANKS, "sh", planted, "rank", ranks=4)
    processes = job.processes_once(someone_differs)
    assert [each["rank"] for each in processes if each["differs"]] == [2]
    for text in (job.status().stdout, job.end()[0]):
        assert "DIFFERENT: rank 2. The other 3" in text
        assert text.index(", rank 2,") < text.index(", rank 0,")
        assert len(re.findall(f"The last was cuCtxSynchronize at .*{at('last call')}", text)) == 3


def test_points_out_the_rank_that_died(start, planted):
    script = (
        'for rank in 0 1 2; do RANK=$rank "$0" hang & done; RANK=3 "$0" refuse >/dev/null; wait'
    )
    job = start("--cuda", "13", "sh", "-c", script, planted, ranks=3)
    job.processes_once(lambda each: [one["rank"] for one in each if one["differs"]] == [3])
    text = job.status().stdout
    assert "rank 3, device 0: exited with status 3" in text and at("refused") in text


def test_names_the_kernel_that_hangs_in_one_of_four_pytorch_ranks(start):
    words = ["sh", "-c", RANKS, "sh", sys.executable, SCRIPT, "torch", "rank"]
    job = start(*words, driver="real", env=environment_for("torch"), ranks=4)
    (odd,) = (each for each in job.processes_once(someone_differs) if each["differs"])
    (work,) = odd["unfinished"]
    assert odd["rank"] == 2 and at("torch hangs", SCRIPT) in odd["waits"][0]["place"]
    assert at("torch endless", SCRIPT) in work["place"] and "spin_kernel" in work["kernels"][0]
