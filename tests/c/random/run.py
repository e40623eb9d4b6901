"""Runs seeded random calls, and shrinks a failure to the few steps that it needs."""

import argparse
import re
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from harness import OPT_INS, Build, require_gpu

SHRINKING_SECONDS = 60
DRIVERS = {"gpu": "real", "split": "real_split", "simulated": "simulated"}


class Trial:
    def __init__(self, build, place, seed, settings):
        self.build, self.place, self.seed, self.settings = build, place, seed, settings
        self.judged = (None, None)

    def output(self, runtime, ranges):
        env = self.build.environment(runtime, DRIVERS[self.place])
        env |= self.settings | {"RANDOM_SEED": str(self.seed), "RANDOM_STEPS": spelled(ranges)}
        env |= {"SIM_DEVICES": "3", "CUDA_VISIBLE_DEVICES": "0"}
        program = self.build.root / "tests/c/conformance/random_calls"
        done = self.build.attempt([program, "random_calls"], env=env, timeout=500)
        return [*done.stdout.splitlines(), *done.stderr.splitlines(), f"status {done.returncode}"]

    def failure(self, ranges):
        """Returns the lines up to the first that is wrong, or nothing."""
        ours = self.lines = self.output("lite", ranges)
        if self.place == "gpu":
            if self.judged[0] != ranges:
                self.judged = ranges, self.output("vendor", ranges)
            for at, (expected, actual) in enumerate(zip(self.judged[1], ours)):
                if expected != actual:
                    return [*ours[: at + 1], f"but the vendor's: {expected}"]
        return [] if ours[-1] == "status 0" else ours


def spelled(ranges):
    return " ".join(f"{steps.start}-{steps.stop - 1}" for steps in ranges)


def halves(steps):
    middle = len(steps) // 2
    return [part for part in (steps[:middle], steps[middle:]) if part]


def shrink(fails, ranges, seconds=SHRINKING_SECONDS):
    """Drops what the failure can do without, and halves the rest, down to single steps."""
    deadline = time.monotonic() + seconds
    while True:
        for steps in list(ranges):
            rest = [each for each in ranges if each != steps]
            if time.monotonic() < deadline and rest and fails(rest):
                ranges = rest
        if all(len(steps) == 1 for steps in ranges) or time.monotonic() > deadline:
            return ranges
        ranges = [half for steps in ranges for half in halves(steps)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Build)
    parser.add_argument("place", choices=DRIVERS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--shrink", type=int, default=SHRINKING_SECONDS, metavar="SECONDS")
    given = parser.parse_args()
    if given.place != "simulated":
        require_gpu()
    trial = Trial(given.build, given.place, given.seed, {})
    for trial.settings in ({}, OPT_INS):
        if lines := trial.failure([range(given.steps)]):
            print(*lines[-4:], sep="\n", flush=True)
            reached = max(
                (int(found[1]) for line in lines if (found := re.match(r"(\d+): ", line))),
                default=0,
            )
            ranges = shrink(trial.failure, [range(reached + 1)], given.shrink)
            print(f"RANDOM_SEED={given.seed} RANDOM_STEPS='{spelled(ranges)}' {trial.settings}")
            sys.exit("\n".join(trial.failure(ranges)[-30:]))
        results = re.findall(r"-> (\d+)$", "\n".join(trial.lines), re.MULTILINE)
        assert len(results) > given.steps / 2 and len(set(results)) > 3
        print(
            f"{len(results)} calls, {len(results) - results.count('0')} refused, {trial.settings}"
        )


if __name__ == "__main__":
    main()
