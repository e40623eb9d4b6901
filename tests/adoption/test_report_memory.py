"""Who the report says holds memory, and for how long. On the simulated driver."""

import sys

import pytest
from reporting import KERNEL, MIB, START

MAPPED = f"""{START} CUdeviceptr range; CUmemGenericAllocationHandle handle, other;
CUmemAllocationProp where = {{.type = 1, .location = {{CU_MEM_LOCATION_TYPE_DEVICE}}}};
MUST(cuMemAddressReserve(&range, 8 << 20, 0, 0, 0) || cuMemCreate(&handle, 2 << 20, &where, 0));
MUST(cuMemMap(range, 2 << 20, 0, handle, 0) || cuMemRelease(handle));"""
# The simulated driver gives the same handle again.
MAPPED_TWICE = f"""{MAPPED} MUST(cuMemCreate(&other, 2 << 20, &where, 0));
MUST(cuMemMap(range + (2 << 20), 2 << 20, 0, other, 0) || cuMemRelease(other));"""
ALLOCATED = f"{START} CUdeviceptr memory; MUST(cuMemAlloc(&memory, 2 << 20));"
POOLED = "void *memory; MUST(cudaMallocAsync(&memory, 2 << 20, 0) || cudaStreamSynchronize(0));"
RESET_AS_NVIDIA_DOES = """CUresult (*reset)(CUdevice);
MUST(cuGetProcAddress("cuDevicePrimaryCtxReset", (void **)&reset, 7000, 0, 0) || reset(0))"""
RETAINED = "MUST(cuMemRetainAllocationHandle(&other, (char *)range + 8));"


@pytest.mark.parametrize(
    ("body", "peak", "leaked"),
    [
        (MAPPED, 2, 2),
        (f"{MAPPED} MUST(cuMemUnmap(range, 2 << 20))", 2, 0),
        (f"{MAPPED} {RETAINED} MUST(cuMemUnmap(range, 2 << 20))", 2, 2),
        (f"{MAPPED} {RETAINED} MUST(cuMemUnmap(range, 2 << 20) || cuMemRelease(other))", 2, 0),
        (f"{MAPPED_TWICE} MUST(cuMemUnmap(range, 2 << 20))", 4, 2),
        (f"{MAPPED_TWICE} MUST(cuMemUnmap(range, 4 << 20))", 4, 0),
        (f"{ALLOCATED} MUST(cuDevicePrimaryCtxRelease(0))", 2, 0),
        (f"{ALLOCATED} {{ {START} }} MUST(cuDevicePrimaryCtxRelease(0))", 2, 2),
        (f"{ALLOCATED} MUST(cuDevicePrimaryCtxReset(0))", 2, 0),
        (f"{ALLOCATED} {RESET_AS_NVIDIA_DOES}", 2, 0),
        (f"{POOLED} MUST(cudaDeviceReset())", 2, 2),
    ],
    ids=range(11),
)
def test_memory_lives_as_long_as_the_driver_keeps_it(report_main, body, peak, leaked):
    (process,) = report_main(body)[1]
    assert process["peak_device_bytes"] == peak * MIB and process["all_well"] == (leaked == 0)
    assert sum(row["bytes"] for row in process["leaks"]) == leaked * MIB


def test_the_holders_are_those_of_that_moment_and_that_device(report_main):
    before = """static void *on(int device, size_t size) {
        void *memory; MUST(cudaSetDevice(device) || cudaMalloc(&memory, size)); return memory;
    }"""
    text, (process,) = report_main(
        """void *memory = on(1, 3), *more; on(0, 100);
        CUmemAllocationProp where = {.type = 1, .location = {CU_MEM_LOCATION_TYPE_DEVICE, 1}};
        sim_fail("cuMemCreate", 0, 2);
        MUST(cuMemCreate((CUmemGenericAllocationHandle *)&more, 2 << 20, &where, 0) != 2);
        MUST(cudaFree(memory)); on(1, 50); return 1""",
        before=before,
        env={"SIM_DEVICES": "2"},
    )
    lack = process["out_of_memory"]
    assert lack["device"] == 1 and [row["bytes"] for row in lack["holders"]] == [3]
    assert "OUT OF MEMORY" in text and "Device 1 had" in text


@pytest.mark.parametrize(("status", "headline"), [(0, False), (1, True)])
def test_a_smaller_request_gets_over_a_lack_of_memory(report_main, status, headline):
    text, (process,) = report_main(f"""void *memory; MUST(!cudaMalloc(&memory, 1L << 40));
        MUST(cudaMalloc(&memory, 5) || cudaFree(memory)); return {status}""")
    assert ("OUT OF MEMORY" in text) == headline != process["out_of_memory"]["got_over"]
    assert "no fault" not in text and "1.0 TiB" in text


@pytest.mark.parametrize(
    ("function", "call"),
    [
        ("cuMemHostAlloc", "cudaHostAlloc(&memory, 1 << 20, 0)"),
        ("cuMemHostRegister", "cudaHostRegister(malloc(1 << 20), 1 << 20, 0)"),
    ],
)
def test_a_lack_of_pinned_memory_is_not_blamed_on_the_device(report_main, function, call):
    text, (process,) = report_main(
        f'void *memory; MUST(cudaFree(0)); sim_fail("{function}", 0, 2); return {call}'
    )
    assert not process["out_of_memory"] and "for 1.0 MiB of pinned memory" in text


def test_names_the_place_that_started_an_idle_device(report_main):
    before = """static void load_batches(void) {
        void *memory; MUST(cudaMallocHost(&memory, 1) || cudaFreeHost(memory));
    }"""
    text = report_main(
        """void *memory; load_batches();
        MUST(cudaSetDevice(1) || cudaMalloc(&memory, 1) || cudaFree(memory))""",
        before=before,
        env={"SIM_DEVICES": "2"},
    )[0]
    (line,) = (line for line in text.splitlines() if "got a context" in line)
    assert "Device 0" in line and line.endswith("in load_batches")


def test_a_copy_that_waits_for_a_kernel_is_no_waste(report_main):
    before = "static void busy(void *unused) { usleep(3000); }"
    (process,) = report_main(
        f"""{KERNEL} CUdeviceptr memory; char byte; MUST(cuMemAlloc(&memory, 1));
        for (int i = 0; i < 20; i++) {{
            MUST(cuLaunchHostFunc(0, busy, 0));
            MUST(LAUNCH(0));
            MUST(cuMemcpyDtoHAsync(&byte, memory, 1, 0));
        }}
        for (int i = 0; i < 200; i++) MUST(cuMemcpyDtoHAsync(&byte, memory, 1, 0))""",
        before=before,
    )[1]
    assert {row["count"]: row["waste"] for row in process["blocking"]} == {
        20: None,
        200: "pageable_async",
    }


# Stand-ins for PyTorch's libraries, with their names and those two functions.
PROFILER = """typedef struct { char type, index; } Device;
void changed(void *, long, long, long, Device)
    __asm__("_ZN3c1027reportMemoryUsageToProfilerEPvlmmNS_6DeviceE");
void refused(long, long, long, Device)
    __asm__("_ZN3c1027reportOutOfMemoryToProfilerElmmNS_6DeviceE");
"""
LIBC10 = f"""{PROFILER} long told;
void changed(void *memory, long bytes, long a, long b, Device device) {{ told += bytes; }}
void refused(long bytes, long a, long b, Device device) {{ told += 1000; }}"""
ALLOCATOR = f"""{PROFILER} int cuMemAlloc_v2(char **, long);
static char *block;
void take(long at, long bytes) {{
    if (!block) cuMemAlloc_v2(&block, 1000);
    if (TELLS) changed(block + at, bytes, 0, 0, (Device){{1, 0}});
    if (TELLS) changed(&block, 7, 0, 0, (Device){{0, -1}});
}}
void fail(void) {{
    if (TELLS) refused(2000, 0, 0, (Device){{1, 0}}); else cuMemAlloc_v2(&block, 1L << 40);
}}"""
TRAINING = """from ctypes import *
cuda, context, torch = CDLL("libcuda.so.1"), c_void_p(), CDLL("./libc10_cuda.so")
cuda.cuInit(0), cuda.cuDevicePrimaryCtxRetain(byref(context), 0), cuda.cuCtxSetCurrent(context)
torch.take(0, 900), torch.take(0, c_long(-900))
torch.take(0, 100), torch.take(100, 200)
cuda.cuMemAlloc_v2(byref(c_void_p()), c_size_t(5))
torch.fail()
print(c_long.in_dll(torch, "told").value)
exit(1)
"""


@pytest.mark.skipif(sys.version_info < (3, 10), reason="lines of Python need 3.10")
@pytest.mark.parametrize("tells", [True, False])
def test_names_a_caches_true_holders_or_says_that_it_cannot(
    build, report, compile_c, tmp_path, tells
):
    shared = ["-shared", "-fPIC"]
    libraries = [compile_c("libc10.so", LIBC10, *shared), build.drivers / "simulated/libcuda.so.1"]
    compile_c(
        "libc10_cuda.so", ALLOCATOR, f"-DTELLS={tells:d}", *shared, "-Wl,--no-as-needed", *libraries
    )
    (tmp_path / "train.py").write_text(TRAINING)
    done, data = report(sys.executable, "train.py", cwd=tmp_path)
    lack = data["processes"][0]["out_of_memory"]
    holders = [(row["place"].split()[0], row["bytes"], row["cached"]) for row in lack["holders"]]
    assert holders == [
        ("train.py:5", 300, False) if tells else ("train.py:4", 1000, True),
        ("train.py:6", 5, False),
    ]
    assert (lack["cached_bytes"], done.stdout) == ((700, "1328\n") if tells else (0, "0\n"))
    assert ("_dump_snapshot" in done.stderr) != tells and "train.py:7" in lack["place"]
