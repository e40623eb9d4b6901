"""The memory limit, as the command sets it. tests/c/simulated/limit.c tests the accounting."""

import importlib.util
import sys

import pytest

from harness import has_gpu

SERVICE = r"""
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>
int main(void) {
    size_t left, total; void *block; int taken = 0;
    if (cudaMemGetInfo(&left, &total)) return 1;
    while (taken < 100 && cudaMalloc(&block, 32 << 20) == 0) taken++;
    printf("%zu %d %d", total >> 20, taken, !!dlsym(RTLD_DEFAULT, "cudartLiteGetCounter"));
}"""


@pytest.fixture
def service(build, compile_c):
    flags = ["-D_GNU_SOURCE", f"-I{build.vendor_include}", build.vendor_library]
    return compile_c("service", SERVICE, *flags)


@pytest.mark.parametrize("front", ["0", "1"])
@pytest.mark.parametrize(
    ("limit", "mebibytes"),
    [("256M", 256), ("0.5 GiB", 512), ("25%", 2048), ("12.5 %", 1024), ("9T", 8192), ("off", 8192)],
)
def test_a_size_or_a_share_is_read_as_typed(run, service, limit, mebibytes, front):
    done = run("--memory", limit, service, env={"CUDART_LITE_DRIVER_FRONT": front})
    assert (done.stdout, done.stderr) == (f"{mebibytes} {min(100, mebibytes // 32)} 1", "")


@pytest.mark.parametrize("limit", ["6", "lots", "0%", "101%", "-1G", "yes", "6G!"])
def test_a_limit_that_cannot_be_read_stops_the_run(run, service, limit):
    for done in (
        run(f"--memory={limit}", service),
        run(service, env={"CUDART_LITE_MEMORY_LIMIT": limit}),
    ):
        assert done.returncode and not done.stdout and "such as 6G" in done.stderr


@pytest.mark.parametrize("blank", ["", " "])
def test_a_blank_option_stops_the_run(run, service, blank):
    done = run("--memory", blank, service)
    assert done.returncode and not done.stdout and "such as 6G" in done.stderr


def test_a_program_that_it_cannot_reach_is_not_run(run, compile_c, service):
    static = compile_c(
        "static", 'int puts(const char *); int main(void) { puts("ran"); }', "-static"
    )
    disabled = run("--memory", "1G", service, env={"CUDART_LITE_DISABLE": "1"})
    driver = compile_c("old/libcuda.so.1", "int cuInit(void) { return 0; }", "-shared")
    old = run("--memory", "1G", "sh", "-c", service, env={"LD_LIBRARY_PATH": str(driver.parent)})
    for done in run("--memory", "1G", static), disabled, old:
        assert done.returncode and not done.stdout and "cannot reach" in done.stderr


def test_the_log_and_the_report_name_it(report, service):
    done, data = report("--memory", "64M", service, env={"CUDART_LITE_LOG": "error"})
    assert done.stdout == "64 2 1" and "would pass CUDART_LITE_MEMORY_LIMIT" in done.stderr
    assert "the limit that --memory" in done.stderr
    assert data["processes"][0]["out_of_memory"]["limited"] is True


def test_the_report_does_not_blame_it_for_a_card_that_others_have_filled(report, service):
    done, data = report("--memory", "4G", service, env={"SIM_TAKEN": "7"})
    assert "free of 8.0 GiB" in done.stderr and "by other processes" in done.stderr
    assert data["processes"][0]["out_of_memory"]["limited"] is False


def test_env_prints_it(build, service):
    done = build.attempt([build.command, "env", "--memory", "25%", service])
    assert "CUDART_LITE_MEMORY_LIMIT='25%'" in done.stdout


# Each takes blocks of 64 MiB until it is refused, and prints the device's size as it sees it.
FILLERS = {
    "torch": "take = lambda: torch.ones(64 << 20, dtype=torch.uint8, device='cuda');"
    "size = torch.cuda.get_device_properties(0).total_memory",
    "cupy": "take = lambda: cupy.empty(64 << 20, 'u1'); size = cupy.cuda.Device().mem_info[1]",
    "jax": "take = lambda: jax.numpy.ones(64 << 20, 'uint8').block_until_ready();"
    "size = jax.devices()[0].memory_stats()['bytes_limit'] / 0.75",
}


@pytest.mark.skipif(not has_gpu(), reason="needs a GPU")
@pytest.mark.parametrize(
    ("package", "allocator"),
    [
        ("cupy", ""),
        ("jax", ""),
        ("torch", ""),
        ("torch", "expandable_segments:True"),
        ("torch", "backend:cudaMallocAsync"),
    ],
)
def test_frameworks_size_themselves_on_a_gpu(build, package, allocator):
    if not importlib.util.find_spec(package):
        pytest.skip(f"needs {package}")
    script = f"""import {package}; {FILLERS[package]}; held = []
try:
    while len(held) < 100: held.append(take())
except Exception: print(round(size / 2**30), len(held))"""
    command = [build.command, "run", "--memory", "2G", sys.executable, "-c", script]
    done = build.attempt(command, "real", {"PYTORCH_CUDA_ALLOC_CONF": allocator})
    size, blocks = map(int, done.stdout.split())
    assert size == 2 and 20 <= blocks <= 32, done


TRAINING = """import threading, torch
torch.manual_seed(0)
layers = torch.nn.Sequential(*(torch.nn.Linear(1024, 1024) for _ in range(8))).cuda()
batch = torch.randn(4096, 1024, device="cuda")
def step(): layers.zero_grad(); layers(batch).square().mean().backward()
def churn():
    with torch.cuda.stream(torch.cuda.Stream()):
        for size in range(1, 2000): torch.empty(size << 10, dtype=torch.uint8, device="cuda")
threads = [threading.Thread(target=churn) for _ in range(16)]
for thread in threads: thread.start()
with torch.cuda.stream(torch.cuda.Stream()):
    torch.cuda.synchronize()
    for _ in range(3): step()
for thread in threads: thread.join()
torch.cuda.synchronize()
graph = torch.cuda.CUDAGraph()
with torch.no_grad(), torch.cuda.graph(graph): result = layers(batch).sum()
for _ in range(3): graph.replay()
print(torch.cuda.mem_get_info()[1] >> 30, result.item(), layers[0].weight.grad.sum().item())"""


@pytest.mark.skipif(not has_gpu() or not importlib.util.find_spec("torch"), reason="needs a GPU")
@pytest.mark.parametrize("allocator", ["", "expandable_segments:True", "backend:cudaMallocAsync"])
def test_threads_and_graphs_give_the_same_results_on_a_gpu(build, allocator):
    program, env = [sys.executable, "-c", TRAINING], {"PYTORCH_CUDA_ALLOC_CONF": allocator}
    plain = build.attempt(program, "real", env)
    limited = build.attempt([build.command, "run", "--memory", "1G", *program], "real", env)
    assert plain.returncode == 0 and "Error" not in limited.stderr, (plain, limited)
    assert limited.stdout.split() == ["1", *plain.stdout.split()[1:]]
