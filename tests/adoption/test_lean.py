"""Lean mode, through either front, on kernels that do and do not need a stack."""

import json

import pytest
from tools import output_of

from harness import has_gpu

DEFAULT_STACK = 1024


@pytest.fixture(
    params=["simulated_runtime", "simulated_front", "gpu_runtime", "gpu_front", "gpu_static"]
)
def lean(request, build):
    """NVIDIA's static runtime refuses the simulated driver."""
    place, route = request.param.split("_")
    if place == "gpu" and not has_gpu():
        pytest.skip("needs a GPU")
    expected = {
        "runtime": {"CUDART_LITE_DRIVER_FRONT": "0"},
        "front": {"EXPECT_DRIVER": "front"},
        "static": {"EXPECT_DRIVER": "front", "EXPECT_RUNTIME": "vendor"},
    }[route]

    def lean(kernel, manner="launch", env=None, words=("run", "--lean")):
        program = build.root / f"tests/c/programs/stack_{kernel}{'_static' * (route == 'static')}"
        driver = "real" if place == "gpu" else "simulated"
        done = build.attempt(
            [build.command, *words, program, manner], driver, expected | (env or {})
        )
        assert done.returncode == 0, done
        facts = json.loads(done.stdout)
        # The simulated driver runs no kernel.
        assert facts["error"] or facts["answer"] == (55 if place == "gpu" else 0)
        return facts | {"stderr": done.stderr}

    lean.route = route
    return lean


def outcome(facts):
    return facts["error"], facts["stack"], facts["trimmed"], facts["restored"]


def test_takes_the_stack_and_all_queues_but_one(lean):
    facts = lean("plain")
    assert outcome(facts) == ("", 0, 1, 0) and facts["queues"] == "1" and not facts["stderr"]


def test_is_off_by_default(lean):
    facts = lean("plain", words=["run"])
    assert outcome(facts) == ("", DEFAULT_STACK, 0, 0) and not facts["queues"]


def test_the_variable_turns_it_on_and_a_reset_keeps_it(lean):
    facts = lean("plain", "reset", {"CUDART_LITE_LEAN": " Yes"}, ["run"])
    assert outcome(facts) == ("", 0, 2, 0)


@pytest.mark.parametrize("kernel", ["recursive", "indirect", "malloc", "printf", "nested", "debug"])
def test_code_that_may_need_the_stack_gets_it(lean, kernel):
    facts = lean(kernel, env={"CUDART_LITE_LOG": "info"})
    assert not facts["error"] and facts["stack"] >= DEFAULT_STACK
    assert facts["trimmed"] == facts["restored"]
    assert facts["stderr"].count("lean mode keeps the default stack") == 1


def test_it_gets_the_stack_during_a_capture(lean):
    assert outcome(lean("recursive", "capture"))[:2] == ("", DEFAULT_STACK)


def test_the_programs_limit_and_the_users_queues_win(lean):
    facts = lean("recursive", "own_limit", {"CUDA_DEVICE_MAX_CONNECTIONS": "4"})
    assert outcome(facts)[:2] == ("", 512) and facts["queues"] == "4"


def test_compressed_code_keeps_the_stack_unless_its_fault_would_name_the_setting(lean):
    fault = {"SIM_FAULTING_KERNEL": "kernel_under_test"}
    facts = lean("compressed", env=fault, words=["report", "--lean"])
    if lean.route == "static":
        assert outcome(facts)[:2] == ("", DEFAULT_STACK)
    else:
        assert lean.route == "runtime" or "try without that setting" in facts["stderr"]
        assert "CUDART_LITE_LEAN" in facts["error"]


def test_it_keeps_the_stack_in_a_program_without_our_runtime(build, compile_c, tmp_path):
    text = """#include <cuda.h>
    #include <stdio.h>
    static long code[4096];
    int main(void) {
        CUcontext context; CUmodule module; size_t before, after;
        return !fread(code, 1, sizeof code, fopen("k.fatbin", "r")) || cuInit(0) ||
               cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
               cuCtxGetLimit(&before, 0) || cuModuleLoadData(&module, code) ||
               cuCtxGetLimit(&after, 0) || printf("%zu %zu", before, after) < 0;
    }"""
    (tmp_path / "k.cu").write_text("__global__ void k() {}")
    flags = "-fatbin", "-Xfatbin", "-compress-all", "-o", tmp_path / "k.fatbin"
    output_of(build.nvcc, *flags, tmp_path / "k.cu")
    driver = build.drivers / "simulated/libcuda.so.1"
    program = compile_c("app", text, f"-I{build.vendor_include}", driver)
    done = build.attempt([build.command, "run", "--lean", program], cwd=tmp_path)
    assert done.stdout == f"0 {DEFAULT_STACK}", done
