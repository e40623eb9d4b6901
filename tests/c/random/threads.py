"""Runs seeded random calls from several threads, whose results must fit an order of whole calls."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from harness import GPU_RUNS, SETTINGS, Build, add_settings_option, require_gpu, skip

PATHS = ["ring.copies", "medium.copies"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Build)
    parser.add_argument("place", choices=["gpu", "split", "simulated", "front"])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=150, help="for each thread")
    parser.add_argument("--threads", type=int, default=4)
    add_settings_option(parser)
    given = parser.parse_args()
    program = given.build.root / "tests/c/conformance/random_calls"
    if given.place == "gpu":
        require_gpu()
        runs = [("vendor", "real", {}), *GPU_RUNS]
    elif given.place == "split":
        require_gpu()
        runs = [("lite", "real_split", settings) for settings in SETTINGS]
    else:
        runs = [("lite", given.place, settings) for settings in SETTINGS]
    given.build.run([program, "histories"], *runs[-1][:2])
    env = {
        f"RANDOM_{name.upper()}": str(vars(given)[name]) for name in ("seed", "steps", "threads")
    }
    env["SIM_DEVICES"] = "2"
    missed = False
    for runtime, driver, settings in (run for run in runs if given.settings(run[2])):
        # The time limit is what finds a hang.
        output = given.build.run(
            [program, "threaded_calls"], runtime, driver, env=env | settings, timeout=500
        )
        counts = {name: int(count) for name, count in map(str.split, output.splitlines())}
        print(runtime, driver, settings, counts, flush=True)
        assert counts["operations"] > given.steps * given.threads / 2
        assert not settings or all(counts[path] for path in PATHS)
        if (runtime, driver) != ("vendor", "real") and not counts["ring.copies"]:
            assert counts["bypass.disabled"] or counts["bypass.crowded"]
            missed = True
    if missed:
        skip("the results are right, but the machine had too few free CPUs to stage a copy")


if __name__ == "__main__":
    main()
