"""Runs conformance cases against the vendor's recorded output, or records that output."""

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from harness import SETTINGS, Build, require_gpu, require_same

RECORDINGS = Path(__file__).parent / "recordings"
# Recordings are of a machine with one device.
ONE_DEVICE = {"CUDA_VISIBLE_DEVICES": "0"}
# By major and program: the vendor's runtime that judges it, and the folders of its recordings.
# The first folder holds only what differs from the second.
SUITES = {
    (13, "conformance"): ("vendor", ["13.0"]),
    (13, "later"): ("newest", ["13.5"]),
    (12, "conformance"): ("vendor", ["12.9", "13.0"]),
}


class Suite:
    def __init__(self, build, name):
        self.build, self.name = build, name
        self.judge, versions = SUITES[build.major, name]
        self.folders = [RECORDINGS / version for version in versions]
        self.folder = self.folders[0]

    def run(self, case, variant, runtime, driver="real", env=None):
        program = self.build.root / f"tests/c/conformance/{self.name}_{variant}"
        command = [program, case] if case else [program]
        return self.build.run(command, runtime, driver, env=ONE_DEVICE | (env or {}))

    def recording(self, case, variant):
        """A per-thread build has its own only where it differs. None if there is none."""
        names = (f"{case}.{variant}.txt", f"{case}.txt")
        paths = (folder / name for folder in self.folders for name in names)
        return next((path.read_text() for path in paths if path.exists()), None)


def recordable(output):
    return re.sub(r"(?m)^~ .*\n", "", output)


def replay_on_simulator(suite, case, variant):
    for settings in SETTINGS:
        output = recordable(suite.run(case, variant, "lite", "simulated", settings))
        require_same(suite.recording(case, variant), output, "recording", f"cudart-lite {settings}")


def compare_on_gpu(suite, case, variant):
    require_gpu()
    vendor = suite.run(case, variant, suite.judge)
    for settings in SETTINGS:
        ours = suite.run(case, variant, "lite", env=settings)
        require_same(vendor, ours, "vendor", f"cudart-lite {settings}")
    require_same(suite.recording(case, variant), recordable(vendor), "recording", "both runtimes")


def compare_without_driver(suite, case, variant):
    for driver, env, error in suite.build.unusable_drivers():
        vendor, ours = (
            suite.run(case, variant, each, driver, env) for each in (suite.judge, "lite")
        )
        require_same(vendor, ours, f"vendor, {driver} driver {env}", "cudart-lite")
        assert f"cudaFree(nullptr) -> {error}\n" in ours, (driver, env)


def record_case(suite, case, traits):
    files = {
        "legacy": suite.folder / f"{case}.txt",
        "per_thread": suite.folder / f"{case}.per_thread.txt",
    }
    variants = [variant for variant in files if variant in ("legacy", *traits)]
    outputs = {variant: recordable(suite.run(case, variant, suite.judge)) for variant in variants}
    for path in files.values():
        path.unlink(missing_ok=True)
    for variant, output in outputs.items():
        if output != suite.recording(case, variant):
            files[variant].write_text(output)


def record(suite, pattern, _variant):
    require_gpu()
    listing = [line.split() for line in suite.run(None, "legacy", suite.judge).splitlines()]
    suite.folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(8) as pool:
        jobs = [
            pool.submit(record_case, suite, case, traits)
            for case, *traits in listing
            if "no_driver" not in traits and re.search(pattern or "", case)
        ]
    query = ["nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    gpu, driver = subprocess.check_output(query, text=True).strip().split(", ")
    (suite.folder / "VERSIONS").write_text(
        f"runtime: {suite.build.identity_of(suite.judge)}\ndriver: {driver}\ngpu: {gpu}\n"
    )
    for job in jobs:
        job.result()


def main():
    actions = {
        "simulated": replay_on_simulator,
        "gpu": compare_on_gpu,
        "no_driver": compare_without_driver,
        "record": record,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Build)
    parser.add_argument("suite", choices={name for _, name in SUITES})
    parser.add_argument("action", choices=actions)
    parser.add_argument("case", nargs="?", help="when recording, a pattern for the names of cases")
    parser.add_argument("variant", nargs="?", default="legacy", choices=["legacy", "per_thread"])
    given = parser.parse_args()
    actions[given.action](Suite(given.build, given.suite), given.case, given.variant)


if __name__ == "__main__":
    main()
