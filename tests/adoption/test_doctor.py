"""cudart-lite doctor, on the simulated driver."""

import json
import os
import random

import pytest
from launching import NO_FRONT
from tools import output_of


@pytest.fixture
def doctor(build):
    def doctor(*arguments, **options):
        """Returns the text and the JSON, having checked that they and the exit status agree."""
        text, data = (
            build.attempt([build.command, "doctor", *arguments, *flag], **options)
            for flag in ([], ["--json"])
        )
        report = json.loads(data.stdout)
        assert (
            text.returncode
            == data.returncode
            == int(not report["healthy"])
            == int(bool(report["problems"]))
        )
        assert all(problem["message"] in text.stdout for problem in report["problems"])
        report["codes"] = [problem["code"] for problem in report["problems"]]
        return text.stdout, report

    return doctor


@pytest.mark.parametrize(
    ("driver", "env", "code", "words"),
    [
        ("missing", {}, "no_driver", "--gpus all"),
        ("stub", {}, "stub_driver", "tests/sim/stub/libcuda.so.1 is a toolkit's stub"),
        ("simulated", {"SIM_DRIVER_VERSION": "11080"}, "old_driver", "CUDA 11.8, too old"),
        ("simulated", {"SIM_DEVICES": "0"}, "no_device", "nvidia-smi"),
        (
            "simulated",
            {"SIM_DEVICES": "0", "CUDA_VISIBLE_DEVICES": "9"},
            "no_device",
            'DEVICES="9"',
        ),
        ("simulated", {"SIM_INIT_ERROR": "803"}, "driver_failed", "reboot"),
        ("simulated", {"SIM_INIT_ERROR": "804"}, "driver_failed", "cuda-compat"),
        ("simulated", {"SIM_INIT_ERROR": "802"}, "driver_failed", "fabric manager"),
        ("simulated", {"SIM_INIT_ERROR": "2"}, "driver_failed", "ulimit -v"),
        (
            "simulated",
            {"SIM_INIT_ERROR": "101", "CUDA_VISIBLE_DEVICES": "0,0"},
            "driver_failed",
            "only once",
        ),
        ("simulated", {"SIM_BUSY": "1"}, "device_busy", "device 0 takes no"),
        ("simulated", {"SIM_FAULTING_KERNEL": "invert"}, "device_failed", "IllegalAddress"),
        ("simulated", {"SIM_IDLE_KERNELS": "1"}, "device_corrupt", "wrong bytes"),
    ],
)
def test_names_what_is_wrong_with_the_machine(doctor, driver, env, code, words):
    text, report = doctor(driver=driver, env=env)
    assert report["codes"] == [code] and words in text


def test_a_driver_of_12_is_too_old_only_for_13(build, doctor):
    env = {"SIM_DRIVER_VERSION": "12040"}
    report = doctor(env=env)[1]
    assert report["healthy"] and report["library_major"] == 12
    assert report["devices"][0]["name"] == "Simulated GPU 0"
    assert doctor(build.root / "examples/demo", env=env)[1]["codes"] == ["old_driver"]


def test_lists_devices_and_peers(doctor):
    text, report = doctor(env={"SIM_DEVICES": "3", "SIM_ISLAND": "2"})
    assert [device["name"] for device in report["devices"]] == [
        f"Simulated GPU {n}" for n in range(3)
    ]
    assert {(peer["from"], peer["to"]) for peer in report["peers"] if peer["access"]} == {
        (0, 1),
        (1, 0),
    }
    assert "0 - yes no 1 yes - no 2 no no - No problems" in " ".join(text.split())


@pytest.mark.parametrize(
    ("codes", "env", "problem", "words"),
    [
        ("sm_80", {"SIM_CAPABILITY": "86"}, None, "No problems"),
        (
            "sm_80",
            {},
            "no_kernel_image",
            "only for sm_80; rebuild it with nvcc -gencode arch=compute_90,code=sm_90",
        ),
        ("compute_80", {}, None, "No problems"),
        ("compute_80", {"SIM_CAPABILITY": "75"}, "no_kernel_image", "only for compute_80"),
        ("compute_80", {"SIM_DRIVER_VERSION": "12040"}, "ptx_too_new", "is for 12.4"),
    ],
)
def test_tells_whether_the_kernels_load(
    build, source, doctor, tmp_path, codes, env, problem, words
):
    """The link step adds an empty image for nvcc's default architecture."""
    unit, library = tmp_path / "unit.o", tmp_path / "library.so"
    flags = ["-c", "-Xcompiler", "-fPIC", "-gencode", f"arch=compute_80,code={codes}"]
    output_of(build.nvcc, *flags, source / "tests/consumers/answer.cu", "-o", unit)
    output_of(build.nvcc, "-shared", "-cudart", "none", "-cudadevrt", "none", unit, "-o", library)
    text, report = doctor("--cuda", "12", library, env=env)
    assert report["codes"] == [problem] * bool(problem) and words in text


def test_does_not_ask_to_relink_nvidias_own_library(build, source, doctor, tmp_path):
    library = tmp_path / "libcublas.so.13"
    flags = ["-shared", "-Xcompiler", "-fPIC", f"-L{build.vendor_library.parent}"]
    output_of(build.nvcc, *flags, source / "tests/consumers/answer.cu", "-o", library)
    report = doctor(library, env=NO_FRONT)[1]
    assert report["file"]["static_runtime"] == "nvidia" and report["healthy"]


def test_a_full_disk_is_no_clean_bill(build):
    done = build.attempt(["sh", "-c", '"$0" doctor > /dev/full', build.command])
    assert done.returncode == 2 and "No space left" in done.stderr


@pytest.mark.parametrize("name", ["programs/plain", "conformance/libplugin1.so"])
def test_tells_a_files_major(either, doctor, name):
    report = doctor(either.root / "tests/c" / name)[1]
    assert report["healthy"] and report["file"]["majors"] == [either.major]
    assert report["file"]["static_runtime"] is None


def test_tells_a_static_runtime_though_stripped(either, source, doctor, tmp_path):
    program, sources = (
        tmp_path / "program",
        [source / "tests/consumers" / name for name in ("main.c", "answer.cu")],
    )
    output_of(either.nvcc, f"-L{either.vendor_library.parent}", *sources, "-o", program)
    output_of("strip", program)
    text, report = doctor(program, env=NO_FRONT)
    assert report["codes"] == ["static_runtime"] and report["file"]["static_major"] == either.major
    assert f"NVCC_PREPEND_FLAGS=-L{either.library.parent}" in text
    for options in ([], ["--cuda", str(either.major)]):
        done = either.attempt([either.command, "run", "--require", *options, program], env=NO_FRONT)
        assert done.returncode == 125 and "linked statically" in done.stderr

    report = doctor(either.root / "tests/c/programs/plain_static")[1]
    assert report["healthy"] and report["file"]["static_runtime"] == "cudart-lite"


@pytest.mark.parametrize(
    "flags", [["-Wl,--hash-style=gnu"], ["-Wl,--hash-style=sysv"], ["-no-pie"]]
)
def test_lists_imports_that_we_lack_without_running_the_file(
    doctor, fake_runtime, caller_of, compile_c, tmp_path, flags
):
    library = fake_runtime("libcudart.so.13", "libcudart.so.13", "cudaNovelty")
    text = f"""#include <fcntl.h>
__attribute__((constructor)) void leave_a_trace(void) {{ creat("{tmp_path}/ran", 0600); }}"""
    trap = compile_c("libtrap.so", text, "-shared", "-fPIC")
    caller = caller_of(library, "cudaNovelty", "-Wl,--no-as-needed", trap, *flags)
    report = doctor(caller, env=NO_FRONT)[1]
    assert report["codes"] == ["missing_imports"] and report["file"]["missing_imports"] == [
        "cudaNovelty"
    ]
    assert not (tmp_path / "ran").exists()


def test_tells_a_python_environments_major(build, doctor, environment, add_wheel):
    python, packages = environment
    assert doctor(python, env=NO_FRONT)[1]["codes"] == ["unclear_major"]
    add_wheel(packages, "nvidia/cu13/lib", build.vendor_library)
    assert doctor(python)[1]["file"]["majors"] == [13]


def test_any_path_makes_valid_json(build, tmp_path):
    path = os.fsencode(tmp_path) + '/"é\\\n'.encode() + b"\xff\xed\xa0\x80"
    os.symlink(build.root / "examples/demo", path)
    done = build.attempt([build.command, "doctor", "--json", path])
    assert json.loads(done.stdout)["file"]["path"] == f'{tmp_path}/"é\\\n' + "\ufffd" * 4


def test_refuses_what_it_cannot_examine(build, tmp_path):
    whole = (build.root / "examples/demo").read_bytes()
    contents = {
        "not an ELF": [b"", b"#!/bin/sh\n", b"\x7fEL"],
        "truncated": [whole[:20], whole[:100], whole[: len(whole) // 2]],
        "another kind of processor": [whole[:4] + b"\1" + whole[5:]],
    }
    cases = {
        tmp_path / "absent": "cannot be read",
        tmp_path: "not an ELF",
        tmp_path / "fifo": "not an ELF",
    }
    os.mkfifo(tmp_path / "fifo")
    for complaint, samples in contents.items():
        for sample in samples:
            path = tmp_path / str(len(cases))
            path.write_bytes(sample)
            cases[path] = complaint
    for path, complaint in cases.items():
        done = build.attempt([build.command, "doctor", path])
        assert (done.returncode, done.stdout) == (2, "") and complaint in done.stderr, path


def test_survives_damaged_tables(build, tmp_path):
    whole, chance = (build.root / "examples/demo").read_bytes(), random.Random(1)
    statuses = set()
    for _ in range(300):
        damaged = bytearray(whole)
        for _ in range(8):
            damaged[chance.randrange(20, 4096)] = chance.choice([0, 0xFF, chance.randrange(256)])
        (tmp_path / "damaged").write_bytes(damaged)
        statuses.add(
            build.attempt([build.command, "doctor", tmp_path / "damaged"], text=False).returncode
        )
    assert {0, 2} <= statuses <= {0, 1, 2}


THREADS = {"CUDART_LITE_COPY_THREADS": "2"}


@pytest.mark.parametrize(
    ("env", "route", "words"),
    [
        (THREADS, "ring.copies", "copies: staged"),
        ({"CUDART_LITE_COPY_THREADS": "0"}, "bypass.disabled", "no worker threads"),
        ({"SIM_MPS": "1"}, "bypass.mps", "shared through MPS"),
        (THREADS | {"SIM_COHERENT": "1"}, "bypass.coherent", "reads host memory itself"),
        (THREADS | {"SIM_NO_REGISTERING": "1"}, "bypass.confidential", "confidential computing"),
        (THREADS | {"SIM_LAUNCH_RETURNS_EARLY": "1"}, "bypass.self_test", "failed its self-test"),
    ],
)
def test_says_whether_copies_are_staged(doctor, env, route, words):
    text, report = doctor(env=env)
    (device,) = report["devices"]
    if "SIM_MPS" in env and device["staging"] == "bypass.disabled":
        pytest.skip("with one CPU, no other reason is looked for")
    assert (device["staging"], device["staged"]) == (route, route == "ring.copies")
    assert words in text and ("not staged" in text) != device["staged"] and report["healthy"]


@pytest.fixture
def kernel_library(build, source, tmp_path):
    def kernel_library(path, *flags):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        shared = [
            "-shared",
            "-Xcompiler",
            "-fPIC",
            "-cudart",
            "shared",
            f"-L{build.vendor_library.parent}",
        ]
        output_of(
            build.nvcc, *shared, *flags, source / "tests/consumers/answer.cu", "-o", tmp_path / path
        )
        return tmp_path / path

    return kernel_library


def test_the_link_steps_compressed_image_is_no_kernel(doctor, kernel_library):
    assert doctor(kernel_library("debug.so", "-G"))[1]["healthy"]
    unfit = kernel_library("unfit.so", "--compress-mode=size", "-arch=compute_80", "-code=sm_80")
    assert doctor(unfit)[1]["codes"] == ["no_kernel_image"]


def test_names_a_library_or_package_whose_kernels_do_not_load(
    doctor, kernel_library, compile_c, environment, add_wheel
):
    python, packages = environment
    unfit = kernel_library("libtorch_cuda.so", "-arch=sm_100")
    program = compile_c(
        "program",
        "int main(void) { return 0; }",
        "-Wl,--no-as-needed,--allow-shlib-undefined",
        unfit,
    )
    text, report = doctor(program)
    assert report["codes"] == ["no_kernel_image"] and f"its library {unfit} has kernels" in text
    for folder in ("torch/lib", "extension", "for_each_card"):
        add_wheel(packages, folder, unfit)
    add_wheel(packages, "for_each_card/lib", kernel_library("fitting.so"))
    text, report = doctor(python)
    assert report["codes"] == ["no_kernel_image"] and "the package torch cannot run" in text
    assert ["the package extension" in note for note in report["notes"]] == [True]
    assert doctor(python, env={"SIM_CAPABILITY": "100"})[1]["healthy"]


@pytest.mark.parametrize(
    ("call", "action", "code", "words"),
    [
        ("cuInit", "pause()", "driver_failed", "start did not end in 120 s; MPS seems to be"),
        ("cuLaunchKernel", "pause()", "device_failed", "device 0 did not end"),
        ("cuInit", "abort()", "driver_failed", "ended the process (Aborted)"),
    ],
)
def test_outlives_a_driver_that_hangs_or_crashes(
    build, compile_c, tmp_path, call, action, code, words
):
    """Once the driver has stopped, the watchdog's waits take no time."""
    text = f"""#include <fcntl.h>
    #include <stdlib.h>
    #include <unistd.h>
    #include <sys/syscall.h>
    void sim_intercept(const char *, unsigned, void (*)(void));
    static void stop(void) {{ if ({action == "pause()":d}) creat("stopped", 0600); {action}; }}
    __attribute__((constructor)) static void start(void) {{ sim_intercept("{call}", 0, stop); }}
    int poll(void *files, unsigned long count, int ms) {{
        long time[2] = {{0, access("stopped", F_OK) ? ms * 1000000L : 0}};
        return syscall(SYS_ppoll, files, count, time, 0, 0);
    }}"""
    stopper = compile_c(
        "stop.so", text, "-shared", "-fPIC", build.drivers / "simulated/libcuda.so.1"
    )
    env = {
        "LD_PRELOAD": ":".join([*build.sanitizers, str(stopper)]),
        "CUDA_MPS_PIPE_DIRECTORY": str(tmp_path),
    }
    done = build.attempt([build.command, "doctor", "--json"], env=env, cwd=tmp_path)
    (problem,) = json.loads(done.stdout)["problems"]
    assert (done.returncode, problem["code"]) == (1, code) and words in problem["message"]
    assert ("still waiting" in done.stderr) == (action == "pause()")


def test_names_a_missing_device_node(build, tmp_path):
    (tmp_path / "dev").mkdir()
    for name in ("null", "nvidiactl"):
        (tmp_path / "dev" / name).touch()
    script = 'mount --bind dev /dev && echo ready && exec "$0" doctor'
    done = build.attempt(
        ["sh", "-c", 'unshare -m sh -c "$0" "$1"', script, build.command],
        env={"SIM_INIT_ERROR": "999"},
        cwd=tmp_path,
    )
    if not done.stdout.startswith("ready"):
        pytest.skip("needs a mount namespace")
    assert done.returncode == 1 and "/dev/nvidia-uvm is missing" in done.stdout


def test_names_mps_when_it_refuses_a_client(doctor, tmp_path):
    env = {"SIM_INIT_ERROR": "805", "CUDA_MPS_PIPE_DIRECTORY": str(tmp_path)}
    assert f"MPS seems to be in use, since {tmp_path} exists" in doctor(env=env)[0]


def test_suspects_seccomp_only_under_a_filter(build, compile_c):
    text = """#include <linux/filter.h>
    #include <linux/seccomp.h>
    #include <sys/prctl.h>
    #include <unistd.h>
    int main(int count, char **words) {
        struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
        return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
               prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){1, &allow}) ||
               execv(words[1], words + 1);
    }"""
    env = {"SIM_INIT_ERROR": "304"}
    plain, filtered = (
        build.attempt([*start, build.command, "doctor"], env=env).stdout
        for start in ([], [compile_c("sandbox", text)])
    )
    has_filter = "Seccomp:\t0" not in build.attempt(["cat", "/proc/self/status"]).stdout
    assert "a seccomp filter is on" in filtered and ("seccomp filter is on" in plain) == has_filter
