"""Passes null and absurd arguments to each call, and compares with NVIDIA's runtime."""

import argparse
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from harness import Build, require_gpu

RECORDING = Path(__file__).parent / "common.txt"
CRASH = "crash"
# Given an unknown kind of copy, NVIDIA's functions copy nothing and report success.
REFUSED_BY_US_ALONE = r"cudaMemcpy(To|From)Array(Async)? 5 (large|ones)"


def results_of(build, name, variant, runtime, driver="real"):
    program = build.root / f"tests/c/conformance/bad_arguments_{variant}"
    env = build.environment(runtime, driver) | {"CUDA_VISIBLE_DEVICES": "0"}
    done = build.attempt([program, name], env=env, timeout=500)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr
    return parsed(done.stdout)


def parsed(text):
    return dict(line.split(" -> ") for line in text.splitlines())


def require_as_judged(judge, ours):
    wrong = [
        f"{call}: {judge.get(call)} on the vendor's, {ours.get(call)} on ours"
        for call in sorted(judge.keys() | ours.keys())
        if judge.get(call) not in (CRASH, ours.get(call))
        and not (ours.get(call) == "21" and re.fullmatch(REFUSED_BY_US_ALONE, call))
    ]
    refused = sum(result not in ("0", CRASH) for result in judge.values())
    print(f"{len(judge)} calls, {refused} refused, {list(judge.values()).count(CRASH)} crashes")
    if wrong or refused < len(judge) / 2:
        sys.exit("\n".join(wrong) or "too few calls were refused")


def require_no_kinder(recorded, simulated):
    """Without that, a test on the simulated driver could pass where a GPU would refuse."""
    # cudaErrorIllegalState comes from earlier calls, and not from an argument.
    refused = [call for call, result in recorded.items() if result not in ("0", "401", CRASH)]
    accepted = [call for call in refused if simulated.get(call, "0") in ("0", CRASH)]
    assert len(refused) > 300 and not accepted, accepted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Build)
    parser.add_argument("action", choices=["gpu", "simulated", "record"])
    parser.add_argument("list", nargs="?", default="common")
    parser.add_argument("variant", nargs="?", default="legacy", help="of the program")
    given = parser.parse_args()
    sweep = given.build, given.list, given.variant
    if given.action == "simulated":
        require_no_kinder(parsed(RECORDING.read_text()), results_of(*sweep, "lite", "simulated"))
        return
    require_gpu()
    judge = results_of(*sweep, "newest" if given.list == "later" else "vendor")
    if given.action == "record":
        RECORDING.write_text("".join(f"{call} -> {judge[call]}\n" for call in sorted(judge)))
    else:
        require_as_judged(judge, results_of(*sweep, "lite"))


if __name__ == "__main__":
    main()
