"""Most entry points only hand their arguments to the driver function of the same name."""

import json
import re
import sys
from pathlib import Path

import pytest
from declarations import Headers
from tools import exports

PER_THREAD_STREAM = 2
RENAMED = {
    "cudaDestroySurfaceObject": "cuSurfObjectDestroy",
    "cudaDestroyTextureObject": "cuTexObjectDestroy",
    "cudaDeviceFlushGPUDirectRDMAWrites": "cuFlushGPUDirectRDMAWrites",
    "cudaDeviceGetCacheConfig": "cuCtxGetCacheConfig",
    "cudaDeviceGetLimit": "cuCtxGetLimit",
    "cudaDeviceGetSharedMemConfig": "cuCtxGetSharedMemConfig",
    "cudaDeviceGetStreamPriorityRange": "cuCtxGetStreamPriorityRange",
    "cudaDeviceSetCacheConfig": "cuCtxSetCacheConfig",
    "cudaDeviceSetLimit": "cuCtxSetLimit",
    "cudaDeviceSetSharedMemConfig": "cuCtxSetSharedMemConfig",
    "cudaFreeArray": "cuArrayDestroy",
    "cudaFreeAsync": "cuMemFreeAsync",
    "cudaFreeMipmappedArray": "cuMipmappedArrayDestroy",
    "cudaFuncGetName": "cuKernelGetName",
    "cudaFuncGetParamInfo": "cuKernelGetParamInfo",
    "cudaGetDriverEntryPointByVersion": "cuGetProcAddress",
    "cudaGetMipmappedArrayLevel": "cuMipmappedArrayGetLevel",
    "cudaMallocAsync": "cuMemAllocAsync",
    "cudaMallocFromPoolAsync": "cuMemAllocFromPoolAsync",
    "cudaMemset2DAsync": "cuMemsetD2D8Async",
    "cudaMemsetAsync": "cuMemsetD8Async",
}
# These have a driver function's name but translate an argument, so other tests check them.
TRANSLATING = re.compile(
    r"cuda(Func(Set|Get)\w+|GetErrorString|Launch(Cooperative)?Kernel\w*|Occupancy\w+|Memcpy([23]D)?(Peer)?(Async)?"
    r"|Graph(Add|Exec)?(Kernel|Memcpy)?Node([GS]etParams)?|GraphNodeGetType|GraphConditionalHandleCreate"
    r"|Import\w+|ExternalMemory\w+|IpcOpen\w+|PointerGetAttributes|GreenCtxCreate|\w+Frame"
    r"|GLGetDevices|GLMapBufferObject\w*|StreamAddCallback|StreamBeginRecaptureToGraph"
    r"|DeviceGetTexture1DLinearMaxWidth)(_v2)?"
)


@pytest.fixture(scope="module")
def parameters(either, source):
    flags = [f"-DCUDA_COMPAT_MAJOR={either.major}"]
    return Headers(either, [source / "include"], ["cuda_runtime_compat.h"], flags).parameters("c")


@pytest.fixture(scope="module")
def namesakes(either, source, parameters):
    """Maps each forwarding function to the driver's."""
    lists = [*source.glob("src/driver/*.h"), source / f"compat/cuda{either.major}/major.h"]
    known = set(re.findall(r"X\((cu\w+),", " ".join(path.read_text() for path in lists)))
    names = {name: "cu" + re.sub(r"^cuda|_v\d$", "", name) for name in parameters}
    plain = {k: v for k, v in names.items() if v in known and not TRANSLATING.fullmatch(k)}
    assert len(plain) > 150
    return plain | RENAMED


def telltales(parameters):
    """Each differs from the others, and a number is also a valid device."""
    is_pointer = re.compile(r"\*|((?<!size)_t|Handle|Callback) \w+$")
    return [
        "pointer" if is_pointer.search(parameter) else place + 1
        for place, parameter in enumerate(parameters)
        if parameter != "void"
    ]


def observe(build, calls):
    script = Path(__file__).parent / "call_each.py"
    env = {"SIM_BARE": "1", "SIM_DEVICES": "8", "SIM_DRIVER_VERSION": "13050"}
    command = [sys.executable, script, build.library, json.dumps(calls)]
    return json.loads(build.run(command, "lite", "simulated", env=env))


def test_arguments_arrive_in_order_and_failures_come_back(either, parameters, namesakes):
    seen = observe(either, {name: telltales(parameters[name]) for name in namesakes})
    wrong = {
        name: call
        for name, call in seen.items()
        if call["function"] != namesakes[name]
        or call["arrived"][: len(call["sent"])] != call["sent"]
        or not (call["succeeds"] and call["reports_failure"])
    }
    assert not wrong


def test_a_twin_takes_stream_0_for_the_threads_own(either, parameters, namesakes):
    exported, calls, expected = exports(either.library), {}, {}
    for name in namesakes:
        streams = [at for at, each in enumerate(parameters[name]) if "cudaStream_t " in each]
        if streams and f"{name}_ptsz" in exported:
            kinds = [0 if at in streams else k for at, k in enumerate(telltales(parameters[name]))]
            # In 13 a batch of copies refuses stream 0 either way.
            own = (
                0
                if either.major == 13 and re.match(r"cudaMemcpy\w*Batch", name)
                else PER_THREAD_STREAM
            )
            calls[name] = calls[f"{name}_ptsz"] = kinds
            expected |= {name: 0, f"{name}_ptsz": own}
    assert len(calls) > 60
    for name, call in observe(either, calls).items():
        wanted = [word or expected[name] for word in call["sent"]]
        assert call["arrived"][: len(wanted)] == wanted, name
