"""Compares conformance cases with what NVIDIA's runtime printed, or records that output."""

import argparse
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
import recording_store

from harness import GPU_RUNS, SETTINGS, Build, add_settings_option, require_gpu, require_same, skip

VARIANTS = ["legacy", "per_thread"]
# Recordings are of a machine with one device.
ONE_DEVICE = {"CUDA_VISIBLE_DEVICES": "0"}
# For each major and program: which of NVIDIA's runtimes is the reference, and where to look for a
# recording. A case that is missing from the first folder prints the same as in the second.
SUITES = {
    (13, "conformance"): ("vendor", ["13.0"]),
    (13, "later"): ("newest", ["13.5"]),
    (12, "conformance"): ("vendor", ["12.9", "13.0"]),
}


class Suite:
    def __init__(self, build, name, wanted):
        self.build, self.name, self.wanted = build, name, wanted
        self.missed_paths = []
        self.judge, self.versions = SUITES[build.major, name]

    def run(self, case, variant, runtime, driver="real", env=None):
        program = self.build.root / f"tests/c/conformance/{self.name}_{variant}"
        command = [program, case] if case else [program]
        output = self.build.run(command, runtime, driver, env=ONE_DEVICE | (env or {}))
        self.missed_paths += re.findall(r"(?m)^! (.*)", output)
        return re.sub(r"(?m)^! .*\n", "", output)

    def recording(self, case, variant, read=recording_store.read):
        """A per-thread build has its own only if it differs. Returns None if there is none."""
        names = (name_of(at, case, each) for at in self.versions for each in (variant, "legacy"))
        return next((text for text in map(read, names) if text is not None), None)


def name_of(version, case, variant):
    return f"{version}/{case}.txt" if variant == "legacy" else f"{version}/{case}.{variant}.txt"


def recordable(output):
    return re.sub(r"(?m)^~ .*\n", "", output)


def replay_on_simulator(suite, case, variant):
    for settings in filter(suite.wanted, SETTINGS):
        output = recordable(suite.run(case, variant, "lite", "simulated", settings))
        require_same(suite.recording(case, variant), output, "recording", f"cudart-lite {settings}")


def compare_on_gpu(suite, case, variant):
    require_gpu()
    vendor = suite.run(case, variant, suite.judge)
    for runtime, driver, settings in (run for run in GPU_RUNS if suite.wanted(run[2])):
        ours = suite.run(case, variant, runtime.replace("vendor", suite.judge), driver, settings)
        require_same(vendor, ours, "vendor", f"{runtime} on the {driver} driver, {settings}")
    require_same(suite.recording(case, variant), recordable(vendor), "recording", "both runtimes")


def compare_without_driver(suite, case, variant):
    for driver, env, error in suite.build.unusable_drivers():
        vendor, ours = (
            suite.run(case, variant, each, driver, env) for each in (suite.judge, "lite")
        )
        require_same(vendor, ours, f"vendor, {driver} driver {env}", "cudart-lite")
        assert f"cudaFree(nullptr) -> {error}\n" in ours, (driver, env)


def record_case(suite, case, traits, texts):
    names = {variant: name_of(suite.versions[0], case, variant) for variant in VARIANTS}
    variants = [variant for variant in VARIANTS if variant in ("legacy", *traits)]
    outputs = {variant: recordable(suite.run(case, variant, suite.judge)) for variant in variants}
    for name in names.values():
        texts.pop(name, None)
    for variant, output in outputs.items():
        if output != suite.recording(case, variant, texts.get):
            texts[names[variant]] = output


def record(suite, pattern, _variant):
    require_gpu()
    listing = [line.split() for line in suite.run(None, "legacy", suite.judge).splitlines()]
    texts = recording_store.read_all()
    with ThreadPoolExecutor(8) as pool:
        jobs = [
            pool.submit(record_case, suite, case, traits, texts)
            for case, *traits in listing
            if "no_driver" not in traits and re.search(pattern or "", case)
        ]
    recording_store.write_all(texts)
    query = ["nvidia-smi", "--id=0", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    gpu, driver = subprocess.check_output(query, text=True).strip().split(", ")
    (recording_store.FOLDER / suite.versions[0] / "VERSIONS").write_text(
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
    parser.add_argument("variant", nargs="?", default="legacy", choices=VARIANTS)
    add_settings_option(parser)
    given = parser.parse_args()
    suite = Suite(given.build, given.suite, given.settings)
    actions[given.action](suite, given.case, given.variant)
    if suite.missed_paths:
        skip(f"the results are right, but {suite.missed_paths[0]}")


if __name__ == "__main__":
    main()
