"""The causes of a broken link, on made-up trees in the layout of the kernel's sysfs documents."""

import struct

import pytest
from tools import output_of

GIB = 1 << 30
ONE, OTHER = "0000:1A:00.0", "0000:1B:00.0"
SWITCH = "pci0000:16/0000:16:02.0/0000:17:00.0"
PORT, NEXT_PORT = f"{SWITCH}/0000:18:00.0", f"{SWITCH}/0000:18:04.0"
# Source validation, request and completion redirect, and upstream forwarding.
REDIRECTING, VALIDATING = 0x1D, 0x01


@pytest.fixture(scope="module")
def client(build, source, tmp_path_factory):
    program = tmp_path_factory.mktemp("topology") / "client"
    files = [source / f"src/cli/{name}.c" for name in ("peers/topology", "process", "text")]
    main = source / "tests/adoption/topology_client.c"
    output_of(build.c_compiler, "-D_GNU_SOURCE", f"-I{source}/src", main, *files, "-o", program)
    return program


class Machine:
    def __init__(self, root, client):
        self.root, self.client = root, client
        (root / "sys/bus/pci/devices").mkdir(parents=True)

    def card(self, bus_id, below, node=0, iommu=None, bar1=32 * GIB):
        folder = self.root / "sys/devices" / below / bus_id.lower()
        folder.mkdir(parents=True)
        for bridge in folder.parents:
            if bridge.name.startswith("0000:"):
                (bridge / "config").write_bytes(bytes(4096))
        (self.root / "sys/bus/pci/devices" / folder.name).symlink_to(folder)
        regions = [(0xF6000000, 16 << 20), (0x38000000000, bar1), (0, 1)]
        lines = [
            f"{first:#018x} {first + size - 1:#018x} {0x14220C:#018x}\n" for first, size in regions
        ]
        (folder / "resource").write_text("".join(lines))
        for name, value in {
            "numa_node": node,
            "current_link_width": 8,
            "max_link_width": 16,
        }.items():
            (folder / name).write_text(f"{value}\n")
        if iommu:
            group = self.root / "sys/kernel/iommu_groups" / bus_id[5:7]
            group.mkdir(parents=True)
            (group / "type").write_text(f"{iommu}\n")
            (folder / "iommu_group").symlink_to(group)

    def config(self, bridge, content):
        (self.root / "sys/devices" / bridge / "config").write_bytes(content)

    def acs(self, bridge, control):
        """The capability comes second in the list, after that of error reporting."""
        content = bytearray(4096)
        struct.pack_into("<I", content, 0x100, 0x0001 | 1 << 16 | 0x220 << 20)
        struct.pack_into("<IHH", content, 0x220, 0x000D | 1 << 16, 0x5F, control)
        self.config(bridge, content)

    def look(self):
        facts, *causes = output_of(self.client, self.root, ONE, OTHER).splitlines()
        return facts.split(), dict(cause.split(": ", 1) for cause in causes)


@pytest.fixture
def machine(tmp_path, client):
    return Machine(tmp_path, client)


@pytest.mark.parametrize(
    ("below", "node", "kind"),
    [
        (NEXT_PORT, 0, "PIX"),
        (f"{NEXT_PORT}/0000:20:00.0/0000:21:00.0", 0, "PXB"),
        ("pci0000:16/0000:16:03.0", 0, "PHB"),
        ("pci0000:40/0000:40:01.0", 0, "NODE"),
        ("pci0000:80/0000:80:01.0", 1, "SYS"),
    ],
)
def test_names_the_kind_of_path(machine, below, node, kind):
    machine.card(ONE, PORT, iommu="identity")
    machine.card(OTHER, below, node)
    facts, causes = machine.look()
    assert facts == [kind, str(node), "8/16", str(32 * GIB)]
    assert list(causes) == ["other_node"] * node


def test_knows_nothing_without_the_files(machine):
    assert machine.look() == (["unknown", "-1", "0/0", "0"], {})


@pytest.mark.parametrize("mode", ["DMA", "DMA-FQ"])
def test_names_an_iommu_that_translates(machine, mode):
    machine.card(ONE, PORT, iommu="identity")
    machine.card(OTHER, NEXT_PORT, iommu=mode)
    causes = machine.look()[1]
    assert list(causes) == ["iommu"] and f"{OTHER.lower()} (mode {mode})" in causes["iommu"]


def test_names_only_the_bridges_that_redirect_this_traffic(machine):
    machine.card(ONE, PORT)
    machine.card(OTHER, NEXT_PORT)
    machine.acs("pci0000:16/0000:16:02.0", REDIRECTING)
    machine.acs(PORT, VALIDATING)
    assert machine.look()[1] == {}
    machine.acs(NEXT_PORT, REDIRECTING)
    causes = machine.look()[1]
    assert list(causes) == ["acs"] and " at 0000:18:04.0;" in causes["acs"]


def test_says_when_it_may_not_read_a_bridge_and_survives_a_loop(machine):
    machine.card(ONE, PORT)
    machine.card(OTHER, NEXT_PORT)
    machine.config(PORT, bytes(64))
    machine.config(NEXT_PORT, bytes(256) + struct.pack("<I", 1 | 0x100 << 20))
    assert machine.look()[1] == {
        "acs_unknown": "only root can see whether ACS is on at 0000:18:00.0"
    }


def test_names_a_small_window(machine):
    machine.card(ONE, PORT)
    machine.card(OTHER, NEXT_PORT, bar1=256 << 20)
    causes = machine.look()[1]
    assert list(causes) == ["small_bar1"] and "256 of its 24576 MiB" in causes["small_bar1"]
