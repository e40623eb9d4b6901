"""Runs a program on a chosen runtime and driver. The program checks which runtime answered."""

import ctypes
import difflib
import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

SKIPPED = 77
# Naming a number of threads also makes copies take their fast paths from the first one on.
OPT_INS = {
    "CUDART_LITE_COPY_THREADS": "3",
    "CUDART_LITE_WAIT": "park",
    "CUDART_LITE_MALLOC_CACHE": "512M",
}
SETTINGS = [{}, OPT_INS, {"CUDART_LITE_COPY_THREADS": "8", "CUDART_LITE_WAIT": "block"}]


class Build:
    """One major's tests. Those of CUDA 12 are in the folder cuda12 of the build."""

    def __init__(self, root):
        self.root = Path(root).resolve()
        paths = json.loads((self.root / "tests/paths.json").read_text())
        self.major = paths["major"]
        self.top = self.root if self.major == 13 else self.root.parent
        self.drivers = self.top / "tests/sim"
        self.soname = f"libcudart.so.{self.major}"
        self.c_compiler = paths["c_compiler"]
        self.cxx_compiler = paths["cxx_compiler"]
        self.cmake = paths["cmake"]
        self.nvcc = Path(paths["nvcc"])
        self.vendor_include = Path(paths["vendor_include"])
        self.vendor_library = Path(paths["vendor_library"])
        self.newest_toolkit = Path(paths["newest_toolkit"]) if paths["newest_toolkit"] else None
        self.library = self.top / f"lib/cudart-lite/{self.major}" / self.soname
        self.archive = self.library.with_name("libcudart_static.a")

    def library_of(self, runtime):
        """The vendor's 13.0 or 12.9, unless the runtime is "newest"."""
        if runtime != "newest":
            return self.vendor_library
        if not self.newest_toolkit:
            skip("the newest toolkit is not installed")
        return self.newest_toolkit / "lib/libcudart.so.13"

    def environment(self, runtime, driver="real", preload=False):
        """With `preload`, the vendor's library is the one on the search path."""
        env = {k: v for k, v in os.environ.items() if not k.startswith(("CUDART_LITE_", "SIM_"))}
        searched = self.library if runtime == "lite" and not preload else self.library_of(runtime)
        folders = [searched.parent]
        if driver != "real":
            folders.append(self.drivers / driver)
        folders += filter(None, [env.get("LD_LIBRARY_PATH")])
        env["LD_LIBRARY_PATH"] = ":".join(map(str, folders))
        env["EXPECT_RUNTIME"] = "lite" if runtime == "lite" else "vendor"
        if driver == "simulated":
            # The default depends on the number of CPUs, and on the traffic so far.
            env["CUDART_LITE_COPY_THREADS"] = "3"
        if preload:
            env["LD_PRELOAD"] = str(self.library)
        return env

    def run(self, command, runtime, driver="real", preload=False, env=None, timeout=120):
        """Returns what the command printed. It must succeed, and print nothing to stderr."""
        done = subprocess.run(
            command,
            env=self.environment(runtime, driver, preload) | (env or {}),
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )
        if done.returncode == SKIPPED:
            skip(done.stdout)
        assert done.returncode == 0 and not done.stderr, (
            f"{command} on {runtime}: status {done.returncode}\n{done.stdout[-2000:]}{done.stderr}"
        )
        return done.stdout

    def unusable_drivers(self):
        """Gives the driver, its settings and the error that every call then returns."""
        yield "missing", {}, 35
        yield "stub", {}, 34
        if (self.drivers / "toolkit_stub").exists():
            yield "toolkit_stub", {}, 34
        yield "simulated", {"SIM_DRIVER_VERSION": f"{self.major - 1}080"}, 35
        for error in (100, 803, 999):
            yield "simulated", {"SIM_INIT_ERROR": str(error)}, error

    def identity_of(self, runtime):
        library = self.library_of(runtime)
        return (
            f"{library.resolve().name}, sha256 {hashlib.sha256(library.read_bytes()).hexdigest()}"
        )


def skip(reason):
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def has_gpu():
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


def require_gpu():
    if has_gpu():
        return
    if os.environ.get("REQUIRE_GPU"):
        sys.exit("no usable GPU")
    skip("no GPU")


def require_same(expected, actual, expected_name, actual_name):
    lines = [text.splitlines(keepends=True) for text in (expected, actual)]
    if difference := "".join(difflib.unified_diff(*lines, expected_name, actual_name, n=2)):
        sys.exit(difference)
