"""Runs conformance cases against the vendor's recorded output, or records that output."""

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from harness import Build, require_gpu, require_same

RECORDINGS = Path(__file__).parent / "recordings" / "13.0"
# Recordings are of a machine with one device.
ONE_DEVICE = {"CUDA_VISIBLE_DEVICES": "0"}


def program(build, variant):
    return build.root / "tests/c/conformance" / f"conformance_{variant}"


def recordable(output):
    return re.sub(r"(?m)^~ .*\n", "", output)


def recording(case, variant):
    """A per-thread build has a recording of its own only where it differs."""
    own = RECORDINGS / f"{case}.{variant}.txt"
    return (own if own.exists() else RECORDINGS / f"{case}.txt").read_text()


def replay_on_simulator(build, case, variant):
    output = build.run([program(build, variant), case], runtime="lite", driver="simulated")
    require_same(recording(case, variant), recordable(output), "recording", "cudart-lite")


def compare_on_gpu(build, case, variant):
    require_gpu()
    command = [program(build, variant), case]
    vendor = build.run(command, runtime="vendor", env=ONE_DEVICE)
    ours = build.run(command, runtime="lite", env=ONE_DEVICE)
    require_same(vendor, ours, "vendor", "cudart-lite")
    require_same(recording(case, variant), recordable(ours), "recording", "both runtimes")


def compare_without_driver(build, case, variant):
    command = [program(build, variant), case]
    for driver, env, error in build.unusable_drivers():
        vendor = build.run(command, runtime="vendor", driver=driver, env=env)
        ours = build.run(command, runtime="lite", driver=driver, env=env)
        require_same(vendor, ours, f"vendor, {driver} driver {env}", "cudart-lite")
        assert f"cudaFree(nullptr) -> {error}\n" in ours, (driver, env)


def record_case(build, case, traits):
    def observe(variant):
        return recordable(build.run([program(build, variant), case], "vendor", env=ONE_DEVICE))

    legacy = observe("legacy")
    (RECORDINGS / f"{case}.txt").write_text(legacy)
    if "per_thread" in traits and (own := observe("per_thread")) != legacy:
        (RECORDINGS / f"{case}.per_thread.txt").write_text(own)


def record(build):
    require_gpu()
    RECORDINGS.mkdir(parents=True, exist_ok=True)
    for stale in RECORDINGS.glob("*.txt"):
        stale.unlink()
    listing = build.run([program(build, "legacy")], runtime="vendor").splitlines()
    cases = [line.split() for line in listing if "no_driver" not in line.split()]
    with ThreadPoolExecutor(6) as pool:
        jobs = [pool.submit(record_case, build, case, traits) for case, *traits in cases]
    query = ["nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    gpu, driver = subprocess.check_output(query, text=True).strip().split(", ")
    (RECORDINGS / "VERSIONS").write_text(
        f"runtime: {build.vendor_runtime_identity()}\ndriver: {driver}\ngpu: {gpu}\n"
    )
    for job in jobs:
        job.result()


def main():
    checks = {
        "simulated": replay_on_simulator,
        "gpu": compare_on_gpu,
        "no_driver": compare_without_driver,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Build)
    parser.add_argument("action", choices=["record", *checks])
    parser.add_argument("case", nargs="?")
    parser.add_argument("variant", nargs="?", default="legacy", choices=["legacy", "per_thread"])
    arguments = parser.parse_args()
    if arguments.action == "record":
        record(arguments.build)
    else:
        checks[arguments.action](arguments.build, arguments.case, arguments.variant)


if __name__ == "__main__":
    main()
