"""CUDART_LITE_LOG, on the simulated driver."""

import os
import re
import resource
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from tools import exports, output_of


@pytest.fixture(scope="module")
def program(either, source, tmp_path_factory):
    program = tmp_path_factory.mktemp("log") / "logged"
    folders = [
        f"-I{source / part}" for part in ("include", "src", "tests/c/support", "tests/c/programs")
    ]
    options = ["-g", "-rdynamic", "-D_GNU_SOURCE", f"-DCUDA_COMPAT_MAJOR={either.major}", *folders]
    rpath = f"-Wl,--disable-new-dtags,-rpath,{either.library.parent}"
    output_of(
        either.c_compiler,
        Path(__file__).parent / "logged.c",
        *options,
        either.library,
        rpath,
        "-ldl",
        "-o",
        program,
    )
    return program


@pytest.fixture
def log(either, program):
    def log(level, env=None, **options):
        done = either.attempt([program], env={"CUDART_LITE_LOG": level} | (env or {}), **options)
        assert (done.returncode, done.stdout) == (0, "")
        return done.stderr

    return log


def test_is_silent_unless_asked(log):
    assert log("") == log("off") == ""
    assert (
        log("loud")
        == "cudart-lite: CUDART_LITE_LOG takes off, error, info or trace; using the default\n"
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("No", "off"),
        ("0", "off"),
        ("ERROR", "error"),
        ("1", "info"),
        ("on", "info"),
        ("Trace", "trace"),
    ],
)
def test_the_level_is_read_as_meant(log, typed, meant):
    assert log(typed).count("\n") == log(meant).count("\n")


def test_error_names_each_failing_call_once(log):
    text = log("error")
    assert all(re.match(r"cudart-lite\[\d+:\d+\] ", line) for line in text.splitlines())
    assert re.findall(r"\] (cuda\w+)\(", text) == [
        "cudaMalloc",
        "cudaSetDevice",
        "cudaMemset3D",
        "cudaLaunchKernel",
        "cudaFree",
        "cudaFree",
    ]
    assert f"size={1 << 50}) = cudaErrorMemoryAllocation: memory is exhausted" in text
    assert "cudaSetDevice(device=-3) = cudaErrorInvalidDevice" in text
    assert re.search(r"=\{\S+, 1, 2, 3\}, value=4, extent=\{5, 6, 7\}\)", text)
    assert (
        "<fill>, grid={1, 2, 3}, block={4096, 1, 1}, arguments=0, shared_bytes=16, stream=0)"
        in text
    )
    assert text.count("was forked after") == 1 and "active" not in text


def test_error_gives_the_drivers_reason_where_it_keeps_a_log(log):
    lines = log("error").splitlines()
    assert "cudaMalloc(" in lines[0] and lines[1].endswith("the driver says: the device is full")
    assert sum("device is full" in line for line in lines) == 1


def test_error_leads_to_the_calling_line(log, program):
    offset = re.search(rf"called from {program}\+(\w+) in allocate_too_much", log("error"))[1]
    path, line = re.match(r"(.*):(\d+)", output_of("addr2line", "-e", program, offset)).groups()
    assert "1 << 50" in Path(path).read_text().splitlines()[int(line) - 1]


def test_error_explains_a_failed_start_once(either, log):
    text = log("error", driver="stub")
    assert (
        text.count(f"failed, permanently: {either.drivers}/stub/libcuda.so.1 is a toolkit's stub")
        == 1
    )


def test_info_tells_what_was_done(either, log):
    text = log("info", {"CUDART_LITE_COPY_THREADS": "3"})
    assert f"for CUDA {either.major}, in {either.library}; driver version 13000; devices: 1" in text
    assert (
        text.count("primary context") == 1
        and "cudaMalloc created the primary context of device 0" in text
    )
    assert text.count(f"staged {5 << 20} bytes in 1 copies") == 1
    assert "bypass.host_range = 1: fell back to the driver" in text and "cudaMemcpy(" not in text


def test_trace_has_each_outer_call_with_its_time(log):
    calls = re.findall(r"\] (cuda\w+)\(.*\) = cuda\w+ in [\d.]+ us", log("trace"))
    assert calls[:4] == ["cudaMalloc", "cudaMallocHost", "cudaMemcpy", "cudaMemcpy"]
    assert len(calls) == 11 and "cudaGetLastError" in calls


def test_trace_shows_results_enums_the_time_and_the_caller(log):
    text = log("trace")
    address = re.search(r"cudaMalloc\(memory=\w+ -> (0x\w+), size", text)[1]
    copy = rf"cudaMemcpy\(to={address}, .*, kind=cudaMemcpyHostToDevice\) = cudaSuccess in "
    assert re.search(copy + r".* us, ended \d\d:\d\d:[\d.]+ UTC; called from \S+\+0x", text)
    assert not re.search(r"->.*= cudaErrorMemoryAllocation", text)


# With no usable driver, a call returns before it follows any pointer.
CALL_EACH = """import ctypes, sys
library = ctypes.CDLL(sys.argv[1])
for name in sys.argv[2:]:
    getattr(library, name)(*[ctypes.c_size_t(0)] * 40)
"""


def test_every_call_is_logged_under_its_name_with_the_program_as_its_caller(either):
    returns_no_error = r"__cuda|cudartLite|cudaSubgrid|cudaGetError|cudaCreateChannelDesc"
    names = [name for name in exports(either.library) if not re.match(returns_no_error, name)]
    command = [sys.executable, "-c", CALL_EACH, either.library, *names]
    env = either.environment("lite", "stub") | {"CUDART_LITE_LOG": "trace"}
    text = either.attempt(command, env=env).stderr
    calls = re.findall(r"\] (cuda\w+)\(.*\) = cuda\w+ in ", text)
    assert len(names) > 400 and calls == [name.removesuffix("_ptsz") for name in names]
    callers = re.findall(r"called from (\S+)\+", text)
    assert len(callers) > 400 and not [each for each in callers if "libcudart" in each]


def test_each_process_can_have_its_own_file(log, tmp_path):
    assert log("error", {"CUDART_LITE_LOG_FILE": "log.%p.txt"}, cwd=tmp_path) == ""
    files = {path.name.split(".")[1]: path.read_text() for path in tmp_path.iterdir()}
    assert sorted(text.count("cudaFree(") for text in files.values()) == [0, 2]
    assert all(set(re.findall(r"lite\[(\d+):", text)) == {pid} for pid, text in files.items())


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/no/such/folder/log", "No such file or directory"),
        ("/dev/full", "No space left on device"),
        ("/" + "long/" * 1000, "File name too long"),
    ],
    ids=["missing", "full", "long"],
)
def test_a_file_that_cannot_be_written_loses_nothing(log, path, cause):
    complaint, *lines = log("error", {"CUDART_LITE_LOG_FILE": path}).splitlines()
    assert f"CUDART_LITE_LOG_FILE: {cause};" in complaint
    assert len(lines) == log("error").count("\n")


def test_a_limit_on_file_sizes_does_not_kill_the_program(log, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    text = log("error", {"CUDART_LITE_LOG_FILE": str(tmp_path / "log")}, preexec_fn=limit)
    assert "File too large" in text and "cudaSetDevice" in text


@pytest.fixture
def pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    return str(tmp_path / "pipe")


@pytest.mark.parametrize("delay", [0, 0.5])
def test_every_line_arrives_through_a_named_pipe(log, pipe, delay):
    reading = ["sh", "-c", f'sleep {delay}; exec timeout 60 cat "$0"', pipe]
    with subprocess.Popen(reading, stdout=subprocess.PIPE, text=True) as reader:
        assert log("trace", {"CUDART_LITE_LOG_FILE": pipe}) == ""
        assert reader.stdout.read().count("\n") == log("trace").count("\n")


def test_a_pipe_that_nothing_reads_does_not_hang_the_program(log, pipe):
    text = log("error", {"CUDART_LITE_LOG_FILE": pipe})
    assert text.count("nothing is reading it") == 1 and "cudaSetDevice" in text


@pytest.fixture
def script(build):
    """Runs Python code in which fail(n) logs a call that has n as its argument."""

    def script(code, path):
        start = f"""import ctypes, os, signal, threading
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
fail = ctypes.CDLL({str(build.library)!r}).cudaSetDevice
path = {str(path)!r}
"""
        settings = {"CUDART_LITE_LOG": "error", "CUDART_LITE_LOG_FILE": str(path)}
        env = build.environment("lite", "simulated") | settings
        done = build.attempt([sys.executable, "-c", start + textwrap.dedent(code)], env=env)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return script


def devices_in(text):
    return [int(number) for number in re.findall(r"\] cudaSetDevice\(device=(\d+)\) = ", text)]


def test_a_reader_that_leaves_does_not_kill_the_program(script, pipe):
    code = """
        reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        fail(7)
        os.close(reader)
        fail(8)
        assert not signal.sigpending() and not signal.pthread_sigmask(signal.SIG_BLOCK, [])
    """
    assert devices_in(script(code, pipe)) == [8]


def test_threads_open_the_file_once(script, tmp_path):
    code = """
        before = len(os.listdir("/proc/self/fd"))
        threads = [threading.Thread(target=fail, args=(10 + n,)) for n in range(32)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        os.rename(path, path + ".moved")
        fail(42)
        assert len(os.listdir("/proc/self/fd")) == before + 1 and not os.path.exists(path)
    """
    assert script(code, tmp_path / "log") == ""
    assert sorted(devices_in((tmp_path / "log.moved").read_text())) == list(range(10, 43))


def test_the_log_stays_out_of_the_programs_files(script, tmp_path):
    code = """
        os.close(1)
        fail(7)
        os.closerange(3, 100)
        own = [os.open(path + ".own", os.O_WRONLY | os.O_CREAT) for _ in range(5)]
        assert own[0] == 1
        fail(8)
    """
    assert script(code, tmp_path / "log") == ""
    assert devices_in((tmp_path / "log").read_text()) == [7, 8]
    assert (tmp_path / "log.own").read_text() == ""


def test_a_set_gid_program_ignores_the_settings(either, program, tmp_path):
    if os.geteuid() != 0 or os.statvfs(tmp_path).f_flag & os.ST_NOSUID:
        pytest.skip("needs root, and a file system that honours set-gid")
    env = {
        "CUDART_LITE_LOG": "error",
        "CUDART_LITE_LOG_FILE": str(tmp_path / "log"),
        "CUDART_LITE_WAIT": "unreadable",
    }
    copy = Path(shutil.copy(program, tmp_path))
    assert "CUDART_LITE_WAIT" in either.attempt([copy], env=env).stderr
    (tmp_path / "log").unlink()
    os.chown(copy, 0, 65534)
    copy.chmod(0o2755)
    done = either.attempt([copy], env=env)
    assert (done.returncode, done.stderr) == (0, "") and not (tmp_path / "log").exists()
