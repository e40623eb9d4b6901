"""Does a burst of the PyTorch work named on each line of input, and prints its seconds."""

import ctypes
import importlib
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import file_loaders
import torch
from transformers import (
    AutoModelForCausalLM,
    BertConfig,
    BertModel,
    LlamaConfig,
    ResNetConfig,
    ResNetModel,
)

SIZE = 256 << 20
FRAME = 720 * 1280 * 3
TOKENS = 8
# 1.5 billion parameters, or 3 GB. Their values do not matter to the speed.
MODEL = LlamaConfig(hidden_size=2048, intermediate_size=8192, num_hidden_layers=20)


def staged_copies() -> int:
    ours = os.environ["EXPECT_RUNTIME"] == "lite"
    assert hasattr(ctypes.CDLL(None), "cudartLiteGetCounter") == ours
    total = 0
    for name in (b"ring.copies", b"medium.copies") if ours else ():
        value = ctypes.c_ulonglong()
        assert ctypes.CDLL(None).cudartLiteGetCounter(name, ctypes.byref(value)) == 0
        total += value.value
    return total


@contextmanager
def on_one_cpu() -> Iterator[None]:
    """The same one in every process, since CPUs differ by more than the runtimes do."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    yield
    os.sched_setaffinity(0, allowed)


def timed(work: Callable[[], Any], staged: bool = False) -> tuple[float, Any]:
    before = staged_copies()
    torch.cuda.synchronize()
    start = time.perf_counter()
    result = work()
    torch.cuda.synchronize()
    seconds = time.perf_counter() - start
    assert not staged or os.environ["EXPECT_RUNTIME"] != "lite" or staged_copies() > before
    return seconds, result


class Worker:
    def __init__(self, model_folder: str) -> None:
        self.folder = model_folder
        self.model: Any = None
        self.host = torch.randint(256, (SIZE,), dtype=torch.uint8)
        self.small = torch.zeros(16, device="cuda")
        self.networks: dict[str, Any] = {}

    def save(self) -> float:
        with torch.device("cuda"):
            model = AutoModelForCausalLM.from_config(MODEL, dtype=torch.bfloat16)
        return timed(lambda: model.save_pretrained(self.folder))[0]

    def load(self) -> float:
        seconds, self.model = timed(
            lambda: AutoModelForCausalLM.from_pretrained(self.folder, device_map="cuda"), True
        )
        return seconds

    def read(self, package: str) -> float:
        """Call `load` first: its model is the reference."""
        importlib.import_module(package)
        path = f"{self.folder}/model.safetensors"
        seconds, tensors = timed(lambda: getattr(file_loaders, package)(path))
        expected = self.model.state_dict()
        assert all(torch.equal(tensors[name], expected[name]) for name in expected)
        # Each reading then allocates its device memory, as a program's first would.
        del tensors
        torch.cuda.empty_cache()
        return seconds

    def generate(self) -> float:
        prompt = torch.arange(1, 9, device="cuda")[None]
        options = {"min_new_tokens": TOKENS, "max_new_tokens": TOKENS, "do_sample": False}
        with on_one_cpu():
            seconds, tokens = timed(lambda: self.model.generate(prompt, **options))
        assert tokens.shape[1] == prompt.shape[1] + TOKENS
        return seconds / TOKENS

    def move(self, name: str) -> float:
        """Moves a network's weights to the device, and then gives it those on the host again."""
        if name not in self.networks:
            with torch.device("meta"):
                network = (
                    ResNetModel(ResNetConfig()) if name == "resnet" else BertModel(BertConfig())
                )
            self.networks[name] = network.to_empty(device="cpu").requires_grad_(False)
            for parameter in self.networks[name].parameters():
                parameter.view(-1).numpy().view("uint8")[:] = self.host[: parameter.nbytes].numpy()
        network = self.networks[name]
        on_host = network.state_dict()
        seconds = timed(network.cuda)[0]
        moved = network.state_dict()
        assert all(
            moved[key].cpu().numpy().tobytes() == on_host[key].numpy().tobytes()
            for key in list(on_host)[::7]
        )
        network.cpu().load_state_dict(on_host, assign=True)
        return seconds

    def frames(self) -> float:
        """The time includes the work between the frames."""
        frames = self.host[: SIZE // FRAME * FRAME].view(-1, 720, 1280, 3).unbind()

        def stream() -> Any:
            for frame in frames:
                start = time.perf_counter()
                while time.perf_counter() - start < 0.0004:
                    pass
                uploaded = frame.cuda()
            return uploaded

        seconds, last = timed(stream, True)
        assert (last.cpu().numpy() == frames[-1].numpy()).all()
        return seconds / len(frames)

    def upload(self, staged: bool = True) -> float:
        seconds, uploaded = timed(self.host.cuda, staged)
        assert torch.equal(uploaded[::4099].cpu(), self.host[::4099])
        return seconds

    def upload_after_cpu_work(self) -> float:
        self.host.add_(1)
        return self.upload(staged=False)

    def download(self) -> float:
        seconds, downloaded = timed(self.host.cuda().cpu, True)
        assert torch.equal(downloaded, self.host)
        return seconds

    def add(self, repeats: int = 2000) -> float:
        def burst() -> None:
            for _ in range(repeats):
                self.small.add_(1)

        self.small.zero_()
        with on_one_cpu():
            seconds = timed(burst)[0]
        assert self.small[0] == repeats
        return seconds / repeats


def main() -> None:
    worker = Worker(sys.argv[1])
    print("ready", flush=True)
    for line in sys.stdin:
        work, *arguments = line.split()
        seconds = getattr(worker, work)(*arguments)
        # OpenMP's threads spin on every core for a while, which would slow the next process.
        time.sleep(0.05 if "load" in line else 0)
        print(seconds, flush=True)


if __name__ == "__main__":
    main()
