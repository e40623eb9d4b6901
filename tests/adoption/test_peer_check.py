"""The doctor's check of the links between devices, on the simulated driver."""

import contextlib
import json
import os
import pty

import pytest

TWO = {"SIM_DEVICES": "2"}


@pytest.fixture
def doctor(build):
    def doctor(*arguments, **env):
        done = build.attempt([build.command, "doctor", "--json", *arguments], env=TWO | env)
        report = json.loads(done.stdout)
        assert done.returncode == int(not report["healthy"]) and not done.stderr
        report["codes"] = [problem["code"] for problem in report["problems"]]
        report["text"] = " ".join(problem["message"] for problem in report["problems"])
        return report

    return doctor


def results(route):
    return [route[memory]["result"] for memory in ("plain", "pooled", "mapped", "ipc")]


def test_tries_every_kind_of_memory_with_access_on_and_off(doctor):
    report = doctor(SIM_DEVICES="3", SIM_ISLAND="2", SIM_MOST_PEERS="1")
    assert report["healthy"] and not report["notes"] and len(report["peers"]) == 6
    for peer in report["peers"]:
        assert peer["access"] == (2 not in (peer["from"], peer["to"]))
        assert results(peer["direct"]) == ["sound" if peer["access"] else "untried"] * 4
        assert results(peer["through_host"]) == ["sound"] * 3 + ["untried"]


@pytest.mark.parametrize(
    ("only", "words"),
    [
        ("copies", "copies from device 1 to device 0 report success"),
        ("kernels", "a kernel's reads from device 1 to device 0"),
        ("pooled", "(pooled memory, with access from device 0)"),
        ("mapped", "(mapped memory"),
        ("ipc", "(IPC memory"),
        ("host", "through the host). The usual cause"),
    ],
)
def test_finds_one_wrong_byte_in_one_way_of_copying(doctor, only, words):
    report = doctor(SIM_CORRUPT="10", SIM_FAULTS_ONLY=only)
    assert report["codes"] == ["peer_corrupt"] and words in report["text"]
    assert [peer["wrong_bytes"] > 0 for peer in report["peers"]] == [False, True]
    assert ("no cure" in report["text"]) == (only == "host")


def test_finds_a_link_that_drops_some_copies(doctor):
    report = doctor(SIM_DEVICES="3", SIM_DROP="02")
    assert report["codes"] == ["peer_corrupt"] and "from device 0 to device 2" in report["text"]


@pytest.mark.parametrize(
    ("fault", "code", "words"),
    [
        ("SIM_HANG", "peer_stuck", "no answer in 4 s"),
        ("SIM_BREAK", "peer_failed", "IllegalAddress"),
    ],
)
def test_goes_on_after_a_dead_link(doctor, fault, code, words):
    report = doctor(SIM_DEVICES="3", **{fault: "01"})
    assert report["codes"] == [code] and words in report["text"] and "IOMMU" in report["text"]
    assert results(report["peers"][-1]["direct"]) == ["sound"] * 4


def test_gives_up_on_a_machine_whose_links_all_fail(doctor):
    report = doctor(SIM_DEVICES="4", SIM_BREAK="all", SIM_NVLINK="1")
    assert report["codes"] == ["peer_failed"] * 4 + ["peer_untried"]
    assert "1 and 3, 2 and 3" in report["text"] and "nvidia-smi nvlink" in report["text"]


def test_a_busy_device_is_no_sound_link(doctor):
    report = doctor(SIM_BUSY="2")
    assert report["codes"] == ["device_busy", "peer_failed"]
    assert report["peers"][0]["error"] == "cudaErrorDevicesUnavailable"


def test_memory_that_cannot_be_shared_is_noted(doctor):
    report = doctor(SIM_MISSING="cuIpcGetMemHandle")
    assert report["healthy"] and "IPC memory could not be tried" in report["notes"][0]
    assert results(report["peers"][0]["direct"]) == ["sound"] * 3 + ["unavailable"]


def test_a_denied_link_is_not_touched(doctor):
    report = doctor(SIM_HANG="all", CUDART_LITE_PEER_ACCESS="off")
    assert report["healthy"]
    assert [(peer["access"], peer["denied"]) for peer in report["peers"]] == [(False, True)] * 2


def test_measures_each_link_and_names_a_slow_one(doctor):
    report = doctor("--peers", SIM_SLOW="10")
    assert report["codes"] == ["peer_slow"] and "from device 1 to device 0" in report["text"]
    assert 0 < report["peers"][1]["gigabytes_per_second"] <= 0.25
    for route in (peer[name] for peer in report["peers"] for name in ("direct", "through_host")):
        assert min(route["one_way"], route["both_ways"], route["microseconds"]) > 0
    assert all(device["upload_gigabytes_per_second"] > 0 for device in report["devices"])


def test_shows_matrices_and_progress_on_a_terminal(build):
    terminal, side = pty.openpty()
    done = build.attempt(
        [build.command, "doctor", "--peers"], env=TWO, capture_output=False, stdout=-1, stderr=side
    )
    os.close(side)
    with contextlib.closing(os.fdopen(terminal, "rb", 0)) as screen:
        assert b"Checking the link from device 1 to 0 (2 of 2)" in screen.read(4096)
    assert "   0       -     yes\n   1     yes       -\n" in done.stdout
    assert done.stdout.count("directly/through the host:") == 3


@pytest.mark.parametrize(
    ("visible", "words"),
    [("MIG-1,MIG-2", "MIG instances"), ("0,7\x1b", 'such as "7'), ("0,-1,2", None), ("0", None)],
)
def test_notes_devices_that_were_named_but_are_missing(doctor, visible, words):
    notes = doctor(SIM_DEVICES="1", CUDA_VISIBLE_DEVICES=visible)["notes"]
    assert [words in note and "\x1b" not in note for note in notes] == [True] * bool(words)
