"""Runs a program on a chosen runtime and driver. The program checks which runtime answered."""

import ctypes
import difflib
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

SKIPPED = 77
# Naming a number of threads also makes copies take their fast paths from the first one on.
OPT_INS = {
    "CUDART_LITE_COPY_THREADS": "3",
    "CUDART_LITE_WAIT": "park",
    "CUDART_LITE_MALLOC_CACHE": "512M",
    "CUDART_LITE_FAST_PINNING": "1",
}
# The log must change nothing that a program sees.
TRACED = {"CUDART_LITE_LOG": "trace", "CUDART_LITE_LOG_FILE": os.devnull}
SETTINGS = [{}, OPT_INS, {"CUDART_LITE_COPY_THREADS": "8", "CUDART_LITE_WAIT": "block", **TRACED}]
# Runtime, driver and settings. The last two are `cudart-lite run` on a static and a shared runtime.
GPU_RUNS = [
    *(("lite", "real", settings) for settings in SETTINGS),
    ("vendor", "real_front", OPT_INS),
    ("lite", "real_front", {}),
]


class Build:
    """One major's tests. Those of CUDA 12 are in the folder cuda12 of the build."""

    def __init__(self, root):
        self.root = Path(root).resolve()
        paths = json.loads((self.root / "tests/paths.json").read_text())
        self.major = paths["major"]
        top = self.root if self.major == 13 else self.root.parent
        # scripts/test-instrumented runs this build's programs on another's product and driver.
        self.top = Path(os.environ.get("INSTRUMENTED_BUILD", top))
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
        self.front = self.top / "lib/cudart-lite/front"
        self.command = self.top / "bin/cudart-lite"
        self.archive = self.library.with_name("libcudart_static.a")
        # Their libraries must be the first that a program loads.
        self.sanitizers = [
            name.decode() for name in re.findall(rb"lib[at]san\.so\.\d+", self.library.read_bytes())
        ]

    def library_of(self, runtime):
        """NVIDIA's 13.0 or 12.9 library, unless the runtime is "newest"."""
        if runtime != "newest":
            return self.vendor_library
        if not self.newest_toolkit:
            skip("the newest toolkit is not installed")
        return self.newest_toolkit / "lib/libcudart.so.13"

    def split_real_driver(self):
        folder = self.drivers / "real_split"
        folder.mkdir(exist_ok=True)
        split = self.drivers / "split/libcuda.so.1"
        for name, target in (("libcuda.so.1", split), ("libcuda-behind.so.1", real_driver())):
            # Replaced in one step, since other tests are using the folder.
            fresh = folder / f"{name}.{os.getpid()}"
            fresh.symlink_to(target)
            fresh.replace(folder / name)

    def environment(self, runtime, driver="real", preload=False):
        """With `preload`, NVIDIA's library is the one on the search path."""
        env = {k: v for k, v in os.environ.items() if not k.startswith(("CUDART_LITE_", "SIM_"))}
        searched = self.library if runtime == "lite" and not preload else self.library_of(runtime)
        folders = [searched.parent]
        if driver == "real_split":
            self.split_real_driver()
        if driver not in ("real", "real_front"):
            folders.append(self.drivers / ("simulated" if driver == "front" else driver))
        folders += filter(None, [env.get("LD_LIBRARY_PATH")])
        env["LD_LIBRARY_PATH"] = ":".join(map(str, folders))
        # A verdict on peer links must neither come from the user nor reach another test.
        env["XDG_CACHE_HOME"] = os.devnull
        env["EXPECT_RUNTIME"] = "lite" if runtime == "lite" else "vendor"
        preloaded = self.sanitizers + [str(self.library)] * preload
        if driver in ("front", "real_front"):
            env["EXPECT_DRIVER"] = "front"
            preloaded.append(str(self.front / "preload/cudart-lite-preload-front.so"))
        if preloaded:
            env["LD_PRELOAD"] = ":".join(preloaded)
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

    def attempt(self, command, driver="simulated", env=None, **options):
        """Runs a command that may fail, with NVIDIA's runtime on the search path."""
        env = self.environment("vendor", driver) | {"EXPECT_RUNTIME": "lite"} | (env or {})
        options = {"capture_output": True, "text": True, "timeout": 120} | options
        return subprocess.run(command, env=env, check=False, **options)

    def unusable_drivers(self):
        """Returns the driver, its settings and the error that every call then returns."""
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


class Root:
    """A program in a root of its own, as `cudart-lite image --root` lays it out."""

    ENTER = ("unshare", "--mount", *(() if os.geteuid() == 0 else ("--map-root-user",)))

    def __init__(self, build, path, program, *options):
        self.build, self.path, self.program = build, Path(path), f"/bin/{program.name}"
        major = f"--cuda={build.major}"
        build.run([build.command, "image", major, *options, "--root", path, program], "vendor")

    @classmethod
    def can_enter(cls):
        command = [*cls.ENTER, "chroot", "/", "true"]
        return subprocess.run(command, capture_output=True, check=False).returncode == 0

    def run(self, driver, env=None):
        """Adds the driver as a container's runtime would: "real", "simulated" or None."""
        folder = next(self.path.rglob("libc.so.6")).parent
        script = 'exec chroot "$0" "$1"'
        if driver == "simulated":
            shutil.copy(self.build.drivers / "simulated/libcuda.so.1", folder)
        elif driver == "real":
            shutil.copy(real_driver(), folder / "libcuda.so.1")
            mounts = 'for f in dev proc sys; do mkdir "$0/$f"; mount --rbind /$f "$0/$f"; done'
            script = f"{mounts}; {script}"
        command = [*self.ENTER, "sh", "-ec", script, self.path, self.program]
        return self.build.attempt(command, env={"LD_LIBRARY_PATH": ""} | (env or {}))


def add_settings_option(parser):
    """Only an idle machine stages by default, so those runs can be a test that is skipped alone."""
    choices = {"all": lambda _: True, "defaults": lambda settings: not settings, "others": bool}
    parser.add_argument(
        "--settings", type=choices.__getitem__, default="all", metavar="|".join(choices)
    )


def skip(reason):
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def has_gpu():
    try:
        return ctypes.CDLL("libcuda.so.1").cuInit(0) == 0
    except OSError:
        return False


def real_driver():
    ctypes.CDLL("libcuda.so.1")
    mapped = Path("/proc/self/maps").read_text().split()
    return next(path for path in mapped if "/libcuda.so" in path)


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
