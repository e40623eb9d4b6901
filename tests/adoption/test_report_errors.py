"""Which failing calls the report sees, and what it makes of them. On the simulated driver."""

import re
import signal

import pytest
from reporting import KERNEL, START
from tools import output_of

BAD_CALL = "static void careless(void) { MUST(!cudaSetDevice(77)); }"


@pytest.mark.parametrize(
    "function",
    [
        "cuMemGetInfo",
        'dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuMemGetInfo_v2")',
        'dlsym(RTLD_DEFAULT, "cuMemGetInfo_v2")',
        '({ void *found; MUST(cuGetProcAddress("cuMemGetInfo", &found, 12000, 0, 0)); found; })',
    ],
)
def test_sees_a_function_that_has_no_row_by_every_route(report_main, function):
    text, (process,) = report_main(f"""{START} size_t room, all;
        __typeof__(cuMemGetInfo) *ask = {function};
        MUST(ask(&room, &all) || room == 0);
        sim_fail("cuMemGetInfo", 0, CUDA_ERROR_INVALID_VALUE);
        return ask(&room, &all) == CUDA_ERROR_INVALID_VALUE""")
    (error,) = process["errors"]
    assert (error["call"], error["code"]) == ("cuMemGetInfo", 1)
    assert error["place"].endswith("in main") and "LAST ERRORS" in text


def test_passes_any_arguments_to_a_function_newer_than_the_headers(report_main):
    before = """typedef struct { long words[8]; } Large;
    static int later(int a, float x, long b, long c, long d, long e, long f, Large large, long g) {
        return a + b + c + d + e + f + g == 28 && x == 0.5f && large.words[7] == 9 ? 801 : 0;
    }"""
    (process,) = report_main(
        f"""__typeof__(later) *found; sim_provide("cuLater", 13000, later); {START}
        MUST(cuGetProcAddress("cuLater", (void **)&found, 13000, 0, 0));
        MUST(found(1, 0.5f, 2, 3, 4, 5, 6, (Large){{.words[7] = 9}}, 7) != 801)""",
        before=before,
    )[1]
    assert [(each["call"], each["code"]) for each in process["errors"]] == [("cuLater", 801)]


def test_exports_what_the_driver_does_and_nothing_that_an_old_one_lacks(build):
    stub = build.drivers / "toolkit_stub/libcuda.so.1"
    if not stub.exists():
        pytest.skip("needs the toolkit's stub of the driver")

    def functions_of(path):
        return set(re.findall(r" (cu[A-Z]\w+)", output_of("nm", "-D", "--defined-only", path)))

    stubbed = functions_of(build.front / "preload/cudart-lite-preload-recorder.so")
    exported = functions_of(build.front / "cudart-lite-recorder.so")
    missed = {name for name in functions_of(stub) - stubbed if "Profiler" not in name}
    assert missed == {"cuGetExportTable", "cuMemAlloc", "cuMemAllocPitch", "cuMemFree"}
    assert "cuMemGetInfo_v2" in exported
    assert not exported & {"cuGreenCtxCreate", "cuEventElapsedTime_v2", "cuMemcpyBatchAsync_v2"}


@pytest.mark.parametrize("code", [214, 226, 700, 710, 721, 810, 911])
def test_an_error_that_ends_the_context_is_one_fault(report_main, code):
    text, (process,) = report_main(f"""size_t room; MUST(cudaFree(0)); sim_fault({code});
        MUST(!cudaMemGetInfo(&room, &room) || !cudaDeviceSynchronize())""")
    assert process["fault"]["code"] == code and process["fault"]["call"] == "cudaMemGetInfo"
    assert "DEVICE FAULT" in text and not process["errors"]


def test_sees_what_the_runtime_refuses_by_itself_even_in_its_first_call(report_main):
    text, (process,) = report_main("careless(); careless(); return 1", before=BAD_CALL)
    assert {(each["call"], each["error"]) for each in process["errors"]} == {
        ("cudaSetDevice", "cudaErrorInvalidDevice")
    }
    assert sum(each["count"] for each in process["errors"]) == 2 and "in careless" in text


def test_names_the_devices_of_a_stream_and_an_event(report_main):
    text, (process,) = report_main(
        """cudaStream_t stream; cudaEvent_t event;
        MUST(cudaSetDevice(1) || cudaStreamCreate(&stream));
        MUST(cudaSetDevice(0) || cudaEventCreate(&event));
        return cudaEventRecord(event, stream) != 0""",
        env={"SIM_DEVICES": "2"},
    )
    (error,) = process["errors"]
    assert (error["device"], error["stream_device"], error["event_device"]) == (0, 1, 0)
    assert "with a stream of device 1, with an event of device 0" in text


def test_a_driver_that_does_not_start_is_named(report_main):
    text = report_main("return cudaFree(0) != 0", env={"SIM_INIT_ERROR": "100"})[0]
    assert "cudaErrorNoDevice, from cudaFree" in text


@pytest.mark.parametrize(("copies", "status"), [(0, 0), (1000, 1)])
def test_a_failure_that_it_got_over_is_no_headline_and_not_all_well(report_main, copies, status):
    text, (process,) = report_main(
        f"""char *memory; MUST(cudaMalloc((void **)&memory, 2)); careless();
        for (int i = 0; i < {copies}; i++) MUST(cudaMemcpy(memory, "", 1, cudaMemcpyDefault));
        MUST(cudaFree(memory)); return {status}""",
        before=BAD_CALL,
    )
    assert process["errors"][0]["got_over"] and not process["all_well"]
    assert "LAST ERRORS" not in text and "no fault" not in text and "in careless" in text


def test_a_call_that_only_showed_the_need_of_a_context_is_no_failure(report_main):
    (process,) = report_main(f"""size_t room; CUdevice device;
        MUST(!cuMemGetInfo(&room, &room) || !cuCtxGetDevice(&device)); {START}
        MUST(cuMemGetInfo(&room, &room))""")[1]
    assert process["all_well"]


def test_keeps_the_latest_of_many_errors(report_main):
    calls = "".join(f"cudaSetDevice({77 + i});\n" for i in range(40))
    text, (process,) = report_main(f"{calls} return cudaFree((void *)1) != 0")
    assert process["errors"][0]["call"] == "cudaFree" and "and over 11 earlier ones" in text


@pytest.mark.parametrize(
    ("end", "status", "number"), [("exit(5)", 5, None), ("kill(getpid(), 9)", None, signal.SIGKILL)]
)
def test_all_is_not_well_with_a_child_that_ended_badly(report_main, end, status, number):
    text, (process,) = report_main(
        f"if (!fork()) {{ MUST(cudaFree(0)); usleep(200000); {end}; }} wait(0)",
        before="#include <sys/wait.h>",
    )
    assert not process["all_well"] and "no fault" not in text
    # Before Linux 6.15 only a parent learns of the signal.
    assert process["exit_status"] == status and process["signal"] in (number, None)
    assert process["signal"] == number or "unknown status" in text


def test_a_child_forked_before_the_driver_started_has_its_own_record(report_main):
    processes = report_main(
        f"""MUST(!cuCtxSynchronize());
        if (!fork()) {{ CUdeviceptr memory; {START} exit(cuMemAlloc(&memory, 7)); }} wait(0)""",
        before="#include <sys/wait.h>",
    )[1]
    assert [(each["peak_device_bytes"], len(each["errors"])) for each in processes] == [
        (0, 1),
        (7, 0),
    ]


def test_says_that_a_hook_library_hides_calls(report_main, compile_c):
    limiter = compile_c("limiter.so", "int cuMemAlloc_v2(void) { return 2; }", "-shared", "-fPIC")
    body = f"{START} CUdeviceptr memory; MUST(cuMemAlloc(&memory, 1) != 2)"
    for flags, env in (([], {"LD_PRELOAD": str(limiter)}), ([limiter], {})):
        text, (process,) = report_main(body, *flags, env=env)
        assert "limiter.so takes calls" in text and not process["all_well"]


def test_a_kernel_that_nobody_waited_for_is_not_vouched_for(report_main):
    text, (process,) = report_main(
        f"""{KERNEL} MUST(LAUNCH(0)); _exit(0)""",
        env={"SIM_ENDLESS_KERNEL": "planted"},
    )
    assert "did not wait for its last kernels" in text and not process["all_well"]


@pytest.mark.release("starts thousands of processes")
def test_sees_the_last_of_thousands_of_processes(report_main):
    processes = report_main(
        f"""for (int left = 4200; left--; wait(0))
            if (!fork()) {{ {START} if (!left) sim_fault(700); _exit(cuCtxSynchronize()); }}""",
        before="#include <sys/wait.h>",
    )[1]
    assert len(processes) == 4200 and processes[-1]["fault"]
