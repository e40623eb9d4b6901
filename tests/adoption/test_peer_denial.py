"""CUDART_LITE_PEER_ACCESS, the verdict that `run` follows, and peer copies in the report."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from reporting import MIB, report_on
from tools import output_of

from harness import has_gpu

VARIABLE = "CUDART_LITE_PEER_ACCESS"
FIRST_TWO = "GPU-01010101+GPU-02020202"
BROKEN = {"SIM_DEVICES": "3", "SIM_DROP": "01", "SIM_CORRUPT": "01"}


@pytest.fixture(scope="module")
def clients(build, source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("peers")
    flags = ["-D_GNU_SOURCE", f"-I{build.vendor_include}", f"-I{source}/tests/c/support"]
    driver = ["-DLINKS_DRIVER", build.drivers / "simulated/libcuda.so.1"]
    for name, file, extra in [
        ("runtime", "client", []),
        ("driver", "client", driver),
        ("traffic", "traffic", []),
    ]:
        main = source / f"tests/adoption/peer_{file}.c"
        output_of(
            build.c_compiler,
            *flags,
            main,
            *extra,
            build.vendor_library,
            "-ldl",
            "-o",
            folder / name,
        )
    return folder


@pytest.fixture
def answers(build, clients):
    def answers(route="preloaded", **env):
        launcher = [build.command, "run"] * (route != "preloaded")
        preload = {"LD_PRELOAD": str(build.library)} if route == "preloaded" else {}
        program = clients / ("driver" if route == "driver" else "runtime")
        done = build.attempt([*launcher, program], env={"SIM_DEVICES": "2"} | preload | env)
        assert done.returncode == 0, done
        return done

    return answers


@pytest.mark.parametrize("route", ["preloaded", "launched", "driver"])
def test_a_denied_pair_answers_like_one_without_access(answers, route):
    without = answers(route, SIM_ISLAND="1").stdout
    assert "enable 217\n" in without and "own_ipc 0\nipc 217\n" in without
    assert answers(route, **{VARIABLE: "off"}).stdout == without
    assert answers(route, SIM_DEVICES="3", **{VARIABLE: FIRST_TWO}).stdout == without
    allowed = answers(route).stdout
    assert "enable 0\n" in allowed and "pool 0\npool 0\nmapping 0\nown_ipc 0\nipc 0\n" in allowed


@pytest.mark.parametrize(
    ("value", "cards", "denied"),
    [
        ("auto", "01", False),
        (" On ", "01", False),
        ("0", "01", True),
        ("0000:00:00.0+0000:01:00.0", "01", True),
        ('"00000000:01:00.0 + 00:00.0"\r', "01", True),
        ("gpu-0202+GPU-01010101-0101-0101-0101-010101010101", "01", True),
        ("GPU-03+GPU-04; GPU-05, 01:00.0,", "01", True),
        ("GPU-03+GPU-01,GPU-02+GPU-04", "01", False),
        ("0001:00:00.0", "01", False),
        (FIRST_TWO, "10", True),
        (FIRST_TWO, "12", False),
    ],
)
def test_reads_pairs_as_people_type_them(answers, value, cards, denied):
    done = answers(SIM_CARDS=cards, **{VARIABLE: value})
    assert done.stdout.startswith(f"can {int(not denied)}") and not done.stderr


@pytest.mark.parametrize("value", ["0+1", "0,1", "GPU-", "GPU-01+", "GPU-0x1", "17:00", "x" * 999])
def test_a_value_that_cannot_be_read_denies_everything(answers, value):
    done = answers(**{VARIABLE: value})
    assert done.stdout.startswith("can 0") and "by bus id or UUID" in done.stderr


class User:
    """Runs the example on a machine whose link from device 0 to 1 is broken."""

    def __init__(self, build, cache):
        self.build, self.cache = build, cache

    def command(self, *words, **env):
        env = BROKEN | {"XDG_CACHE_HOME": str(self.cache)} | env
        return self.build.attempt([self.build.command, *words], env=env)

    def denied(self, *options, **env):
        return self.command("run", *options, "printenv", VARIABLE, **env).stdout.strip()

    def verdict(self):
        (file,) = (path for path in self.cache.glob("cudart-lite/*") if not path.suffix)
        return file


@pytest.fixture
def user(build, tmp_path):
    return User(build, tmp_path / "a cache")


def test_the_check_cures_a_program_and_plain_run_follows_it(build, user):
    example = build.root / "examples/peers"
    before = user.command("run", example)
    assert "0 to 1, directly: BYTES DIFFER" in before.stdout and not user.cache.exists()
    for options in (["--check-peers"], []):
        done = user.command("run", *options, example)
        assert done.returncode == 0 and done.stdout.count("directly") == 4
        assert (
            done.stderr.count("\n") == 1 and f"denied to {FIRST_TWO}, which failed" in done.stderr
        )


def test_a_verdict_of_the_doctor_serves_until_the_next_check(user):
    assert "cudart-lite run denies this pair" in user.command("doctor").stdout
    denied = user.denied()
    assert (
        denied.count("+") == 1
        and user.denied("--check-peers", SIM_DROP="", SIM_CORRUPT="") == denied
    )
    assert f"export {VARIABLE}='{denied}'" in user.command("env", "--cuda", "13").stdout
    assert user.denied(**{VARIABLE: "GPU-03"}) == f"GPU-03,{denied}"
    assert user.denied(**{VARIABLE: denied}) == denied and user.denied(**{VARIABLE: "no"}) == "off"
    assert not user.denied(CUDART_LITE_DISABLE="1") and not user.denied(SIM_DRIVER_VERSION="13010")
    assert user.command("doctor", SIM_DROP="", SIM_CORRUPT="").returncode == 0 and not user.denied()


def test_other_cards_are_checked_and_the_verdict_on_the_first_is_kept(user):
    first = user.denied("--check-peers")
    both = user.denied("--check-peers", SIM_CARDS="342")
    assert first in both and "GPU-04040404" in both and both.count("+") == 2


def rewrite(change):
    return lambda file: file.write_text(change(file.read_text()))


def replace_by(make):
    return lambda file: make(file, file.rename(file.with_suffix(".moved")))


@pytest.mark.parametrize(
    "spoil",
    [
        rewrite(lambda text: text.replace("check 1", "check 2")),
        rewrite(lambda text: text.replace("end\n", "")),
        rewrite(lambda text: text.replace("broken ", "broken $(x) ")),
        lambda file: file.write_bytes(bytes(range(256))),
        lambda file: file.chmod(0o666),
        replace_by(lambda file, moved: file.symlink_to(moved)),
        replace_by(lambda file, _: output_of("mkfifo", file)),
    ],
)
def test_a_verdict_that_cannot_be_trusted_is_ignored_and_replaced(user, spoil):
    denied = user.denied("--check-peers", SIM_DEVICES="2")
    spoil(user.verdict())
    assert denied and not user.denied()
    assert user.denied("--check-peers", SIM_DEVICES="2") == user.denied() == denied


def test_a_verdict_that_cannot_be_stored_still_serves_that_run(user):
    assert user.denied("--check-peers", XDG_CACHE_HOME="/dev/null").count("+") == 1
    assert "To avoid the link, set" in user.command("doctor", XDG_CACHE_HOME="/dev/null").stdout


def test_a_pair_that_cannot_be_checked_is_denied_only_for_that_run(user):
    done = user.command("run", "--check-peers", "true", SIM_DEVICES="2", SIM_BUSY="2")
    assert f"{FIRST_TWO}, which could not be checked" in done.stderr and not user.denied()


@pytest.mark.parametrize("env", [{"SIM_DEVICES": "1"}, {"SIM_ISLAND": "1"}])
def test_without_a_link_nothing_is_said_or_written(user, env):
    done = user.command("run", "--check-peers", "true", **env)
    assert (done.returncode, done.stderr, user.cache.exists()) == (0, "", False)


def test_eight_ranks_check_once(build, user, compile_c, tmp_path):
    log = tmp_path / "checks"
    text = f"""#include <stdio.h>
    void sim_intercept(const char *, unsigned, void (*)(void));
    static void note(void) {{ FILE *log = fopen("{log}", "a"); fputc('x', log); fclose(log); }}
    __attribute__((constructor))
    static void start(void) {{ sim_intercept("cuMemcpyPeer", 0, note); }}"""
    counter = compile_c(
        "counter.so", text, "-shared", "-fPIC", build.drivers / "simulated/libcuda.so.1"
    )
    with ThreadPoolExecutor(8) as pool:
        ranks = set(
            pool.map(lambda _: user.denied("--check-peers", LD_PRELOAD=str(counter)), range(8))
        )
    assert len(ranks) == 1 and "+" in ranks.pop() and log.read_text() == "x"


@pytest.mark.parametrize("denied", [False, True])
def test_the_report_gives_memory_by_device_and_each_copys_way(build, clients, tmp_path, denied):
    env = {"SIM_DEVICES": "3", "SIM_ISLAND": "2", VARIABLE: "off" if denied else ""}
    done, report = report_on(build, tmp_path, clients / "traffic", env=env)
    (process,) = report["processes"]
    assert report["exit_status"] == 0, done
    memory = [(each["peak_bytes"] / MIB, each["held_bytes"] / MIB) for each in process["devices"]]
    assert memory == [(40, 0), (57, 0), (42, 42)] and "57.0 MiB on device 1" in done.stderr
    found = {
        (each["from"], each["to"]): (
            each["direct_bytes"] / MIB,
            each["host_bytes"] / MIB,
            each["missed_access"],
        )
        for each in process["peer_copies"]
    }
    assert found == {
        (0, 1): (0, 57, False) if denied else (17, 40, True),
        (0, 2): (0, 40, False),
        (1, 0): (0, 14, False) if denied else (6, 8, False),
    }
    assert ("cudaDeviceEnablePeerAccess" in done.stderr) != denied


@pytest.fixture
def on_split_card(build, tmp_path):
    if not has_gpu():
        pytest.skip("needs a GPU")

    def on_split_card(*words, **env):
        env = {"XDG_CACHE_HOME": str(tmp_path), "CUDA_VISIBLE_DEVICES": "0"} | env
        done = build.attempt([build.command, *words], driver="real_split", env=env)
        assert done.returncode == 0, done
        return done.stdout

    return on_split_card


def test_one_card_shown_as_two_passes_the_check_and_can_be_denied(build, clients, on_split_card):
    report = json.loads(on_split_card("doctor", "--peers", "--json"))
    assert report["healthy"] and not report["notes"] and len(report["peers"]) == 2
    assert all(peer["direct"]["ipc"]["result"] == "sound" for peer in report["peers"])
    example = build.root / "examples/peers"
    assert on_split_card("run", "--check-peers", example).count("directly: every byte") == 2
    denial = {VARIABLE: "+".join(device["uuid"] for device in report["devices"])}
    assert on_split_card("run", example, **denial).count("through the host: every byte") == 2
    for client in ("runtime", "driver"):
        answers = on_split_card("run", clients / client, **denial)
        assert "enable 217\ndisable 705\n" in answers and "pool 101\nmapping 101\n" in answers


def test_pytorch_gives_the_same_results_on_a_denied_pair(source, on_split_card):
    pytest.importorskip("torch")
    script = [sys.executable, source / "tests/c/programs/frameworks/torch_two_devices.py"]
    env = {"CUDART_LITE_COPY_THREADS": "3"}
    allowed = on_split_card("run", *script, **env)
    assert (
        "[True, True]" in allowed
        and on_split_card("run", *script, **env, **{VARIABLE: "off"}) == allowed
    )
