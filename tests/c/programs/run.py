"""Runs a whole program on our runtime, by each route that reaches it, and checks its output."""

import argparse
import importlib.util
import re
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from harness import OPT_INS, Build, Root, real_driver, require_gpu, require_same, skip

QUIET = {"PYTHONWARNINGS": "ignore", "TF_CPP_MIN_LOG_LEVEL": "3", "TORCH_CPP_LOG_LEVEL": "ERROR"}
# Each tool's options, and what it must report alike with and without the front.
TOOLS = {
    "compute-sanitizer": (["--leak-check", "full"], r"ERROR SUMMARY: .*"),
    "ncu": (
        ["--clock-control", "none", "--metrics", "smsp__inst_executed.sum"],
        r"smsp__inst_executed.sum .*",
    ),
    "cuda-gdb": (
        ["-batch", "-ex", "break add_index", "-ex", "run", "-ex", "delete", "-ex", "continue"],
        r"CUDA thread hit Breakpoint 1|exited normally",
    ),
}


def compare_on_gpu(build, program, judge="vendor", driver="real"):
    require_gpu()
    vendor = build.run([program], runtime=judge)
    assert vendor, "the program printed nothing"
    # The defaults come last, since they may end in a skip.
    for preload, settings in ((True, OPT_INS), (False, {})):
        ours = build.run([program], "lite", driver, preload, env=settings)
        require_same(vendor, ours, "vendor", f"cudart-lite, preload={preload} {settings}")


def compare_static_on_gpu(build, program):
    """The reference is the same program, linked to NVIDIA's shared library."""
    require_gpu()
    vendor = build.run([str(program).removesuffix("_static")], runtime="vendor")
    for settings in ({}, OPT_INS):
        ours = build.run([program], runtime="vendor", env={"EXPECT_RUNTIME": "lite", **settings})
        require_same(vendor, ours, "vendor", f"the archive {settings}")


def run_carriers(build, program, driver="real"):
    """Each plug-in's kernel leaves its number, unless the driver runs no kernels."""
    if driver == "real":
        require_gpu()
    for settings in ({}, OPT_INS):
        stamps = build.run([program], runtime="vendor", driver=driver, env=settings)
        assert stamps == ("1 2\n" if driver == "real" else "0 0\n")


def run_on_simulator(build, program):
    for preload in (False, True):
        assert build.run([program], "lite", "simulated", preload, env={"SIM_DEVICES": "2"})


def run_relinked(build, program, driver="real"):
    """NVIDIA's library is first on the search path, and the program insists on ours."""
    if driver == "real":
        require_gpu()
    assert build.run([program], runtime="vendor", driver=driver) == "cudaSuccess\n"


def run_from_a_root(build, program, driver="real"):
    """The simulated driver takes the launch and runs nothing, so the kernel's answer stays 0."""
    if driver == "real":
        require_gpu()
    if not Root.can_enter():
        skip("chroot is not allowed")
    with tempfile.TemporaryDirectory() as folder:
        done = Root(build, folder, program).run(driver)
    assert (done.returncode, done.stdout) == (0, "42\n" if driver == "real" else "0\n"), done


def run_on_the_real_driver(build, *command):
    """The program is linked to the simulated driver, and checks its own results."""
    require_gpu()
    build.run(command, "lite", env={"LD_PRELOAD": real_driver()})


def run_under_sanitizer(build, program):
    """A correct program gets a clean report."""
    require_gpu()
    tool = shutil.which("compute-sanitizer") or skip("compute-sanitizer is not installed")
    options = ["--leak-check", "full", "--error-exitcode", "1"]
    assert "ERROR SUMMARY: 0 errors" in build.run([tool, *options, program], "lite")


def compare_through_front(build, *command, env=None):
    """Returns the output without and with the launcher, of a program that only the front serves."""
    env = QUIET | (env or {})
    launched = [build.command, "run", "--require", *command]
    return (
        build.run(command, "vendor", env=env, timeout=600),
        build.run(launched, "vendor", env={"EXPECT_DRIVER": "front"} | env, timeout=600),
    )


def compare_static_vendor(build, program):
    require_gpu()
    require_same(*compare_through_front(build, program), "vendor", "the front")


def compare_under_tool(build, program, tool):
    require_gpu()
    options, findings = TOOLS[tool]
    path = shutil.which(tool) or skip(f"{tool} is not installed")
    # ncu hands the program a handle of its own, which does not lead to our counters.
    exceptions = {"compute-sanitizer": {"EXPECT_NO_STAGING": "1"}, "ncu": {"EXPECT_DRIVER": "real"}}
    env = exceptions.get(tool)
    outputs = compare_through_front(build, path, *options, program, env=env)
    vendor, ours = (re.findall(rf"sum \d+|{findings}", output) for output in outputs)
    assert len(vendor) > 1 and vendor == ours, outputs


def compare_under_ncu(build, program):
    """The launcher's runtime serves a program that ncu starts."""
    require_gpu()
    options, findings = TOOLS["ncu"]
    command = [shutil.which("ncu") or skip("ncu is not installed"), *options, program]
    launched = [build.command, "run", f"--cuda={build.major}", *command]
    vendor = re.findall(findings, build.run(command, "vendor"))
    assert vendor and vendor == re.findall(
        findings,
        build.run(launched, "vendor", env={"EXPECT_RUNTIME": "lite", "EXPECT_NO_STAGING": "1"}),
    )


def python_command(script):
    require_gpu()
    framework = script.name.split("_")[0]
    if not importlib.util.find_spec(framework):
        skip(f"{framework} is not installed")
    return [sys.executable, script]


def compare_python_through_front(build, script):
    require_same(*compare_through_front(build, *python_command(script)), "vendor", "the front")


def compare_python_on_split_driver(build, script):
    command = python_command(script)
    vendor = build.run(command, "vendor", env=QUIET)
    ours = build.run(command, "lite", "real_split", preload=True, env=QUIET)
    require_same(vendor, ours, "vendor", "cudart-lite on two devices")


def runtime_bindings(folder):
    """Returns (symbol, file that provides it) for each runtime symbol that the loader bound."""
    # Lookups by dlsym, which is how JAX calls the runtime, are logged without a version.
    binding = re.compile(r" to (\S*libcudart\S*) \[\d+\]: normal symbol `(_*cuda[A-Z]\w+)'")
    for log in Path(folder).iterdir():
        with log.open() as lines:
            for line in lines:
                if "libcudart" in line and (found := binding.search(line)):
                    yield found[2], Path(found[1]).resolve()


def compare_python(build, script):
    command = python_command(script)
    vendor = build.run(command, runtime="vendor", env=QUIET, timeout=600)
    with tempfile.TemporaryDirectory() as logs:
        env = {"LD_DEBUG": "bindings", "LD_DEBUG_OUTPUT": f"{logs}/log", "LD_BIND_NOW": "1"}
        launched = [build.command, "run", "--require", *command]
        env |= {"EXPECT_RUNTIME": "lite", "EXPECT_DRIVER": "front"}
        ours = build.run(launched, runtime="vendor", env=QUIET | env, timeout=600)
        bindings = set(runtime_bindings(logs))
    require_same(vendor, ours, "vendor", "cudart-lite")
    opted_in = build.run(command, runtime="lite", preload=True, env=QUIET | OPT_INS, timeout=600)
    require_same(vendor, opted_in, "vendor", f"cudart-lite {OPT_INS}")
    assert ours and bindings
    # The launcher asks the runtime that it replaces for its version.
    strays = {pair for pair in bindings if pair[1] != build.library}
    strays -= {pair for pair in strays if pair[0] == "cudaRuntimeGetVersion"}
    assert not strays, strays
    print(ours, f"{len(bindings)} runtime symbols, all bound to cudart-lite")


def main():
    checks = {
        "gpu": compare_on_gpu,
        "simulated": run_on_simulator,
        "static_gpu": compare_static_on_gpu,
        "carriers_gpu": run_carriers,
        "carriers_simulated": lambda build, program: run_carriers(build, program, "simulated"),
        "relinked_gpu": run_relinked,
        "relinked_simulated": lambda build, program: run_relinked(build, program, "simulated"),
        "root_gpu": run_from_a_root,
        "root_simulated": lambda build, program: run_from_a_root(build, program, "simulated"),
        "real_driver_gpu": run_on_the_real_driver,
        "sanitizer_gpu": run_under_sanitizer,
        "newest_gpu": lambda build, program: compare_on_gpu(build, program, "newest"),
        "split_gpu": lambda build, program: compare_on_gpu(build, program, driver="real_split"),
        "split_python_gpu": compare_python_on_split_driver,
        "python_gpu": compare_python,
        "front_gpu": compare_static_vendor,
        "front_tool_gpu": compare_under_tool,
        "ncu_gpu": compare_under_ncu,
        "front_python_gpu": compare_python_through_front,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Build)
    parser.add_argument("check", choices=checks)
    parser.add_argument("program", type=Path)
    parser.add_argument("words", nargs="*", help="for the program")
    arguments = parser.parse_args()
    if not arguments.program.exists():
        skip(f"{arguments.program.name} was not built: run scripts/build, or install what it needs")
    checks[arguments.check](arguments.build, arguments.program, *arguments.words)


if __name__ == "__main__":
    main()
