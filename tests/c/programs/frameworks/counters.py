"""Reads cudart-lite's counters, and checks that the runtime and the driver are those expected."""

import ctypes
import os
import sys

SKIPPED = 77


def counter(name):
    """Returns None if neither our runtime nor the driver front is in the process."""
    of_runtime = getattr(ctypes.CDLL(None), "cudartLiteGetCounter", None)
    of_front = getattr(ctypes.CDLL("libcuda.so.1"), "cudartLiteGetFrontCounter", None)
    assert of_front or os.environ.get("EXPECT_DRIVER") != "front"
    assert of_runtime or os.environ["EXPECT_RUNTIME"] != "lite"
    assert not of_runtime or of_front or os.environ["EXPECT_RUNTIME"] == "lite"
    read, value = of_front or of_runtime, ctypes.c_ulonglong()
    if not read:
        return None
    assert read(name.encode(), ctypes.byref(value)) == 0
    return value.value


def require_staged(copies, since=0):
    """By default, a machine with too few free CPUs leaves copies to the driver. That is a skip."""
    staged = counter("ring.copies")
    if staged is None or staged - since >= copies:
        return
    assert "CUDART_LITE_COPY_THREADS" not in os.environ, staged
    assert any(counter(f"bypass.{reason}") for reason in ("busy", "crowded", "disabled")), staged
    print("the machine had too few free CPUs to stage the copies")
    sys.exit(SKIPPED)
