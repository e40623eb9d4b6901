"""Calls functions with telltale arguments on the bare simulated driver, and prints what arrived.

Input and output are JSON. Each call is a name and, for each parameter, "pointer" or a number.
"""

import ctypes
import json
import sys

REFUSAL = 304


class SimCall(ctypes.Structure):
    _fields_ = (
        ("function", ctypes.c_char_p),
        ("version", ctypes.c_int),
        ("arguments", ctypes.c_ulonglong * 9),
    )


def observe(runtime, driver, name, kinds):
    buffers = [ctypes.create_string_buffer(4096) for _ in kinds]
    sent = [
        ctypes.addressof(room) if kind == "pointer" else kind for room, kind in zip(buffers, kinds)
    ]
    function = runtime[name]
    driver.sim_answer_unmodelled_calls(REFUSAL)
    refused = [function(*map(ctypes.c_ulonglong, sent)), runtime.cudaGetLastError()]
    driver.sim_answer_unmodelled_calls(0)
    result = function(*map(ctypes.c_ulonglong, sent))
    last = driver.sim_last_unmodelled_call()
    # The upper half of a register that holds an int is undefined.
    arrived = [word if word in sent else word & 0xFFFFFFFF for word in last.arguments]
    return {
        "succeeds": [result, runtime.cudaGetLastError()] == [0, 0],
        "reports_failure": refused == [REFUSAL, REFUSAL],
        "function": (last.function or b"").decode(),
        "sent": sent,
        "arrived": arrived,
    }


def main():
    runtime, driver = ctypes.CDLL(sys.argv[1]), ctypes.CDLL("libcuda.so.1")
    assert hasattr(runtime, "cudartLiteGetCounter") and runtime.cudaSetDevice(0) == 0
    driver.sim_last_unmodelled_call.restype = SimCall
    calls = json.loads(sys.argv[2])
    print(
        json.dumps({name: observe(runtime, driver, name, kinds) for name, kinds in calls.items()})
    )


if __name__ == "__main__":
    main()
