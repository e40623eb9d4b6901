"""Ways to load a safetensors file onto the device. Each is named after the package it needs."""

from typing import Any

Tensors = dict[str, Any]


def torch(path: str) -> Tensors:
    """What an unmodified program does: map the file, and copy each tensor."""
    from safetensors.torch import load_file

    return {name: tensor.cuda() for name, tensor in load_file(path).items()}


def safetensors(path: str) -> Tensors:
    from safetensors.torch import load_file

    return dict(load_file(path, device="cuda:0"))


def fastsafetensors(path: str) -> Tensors:
    from fastsafetensors import fastsafe_open

    with fastsafe_open(path, device="cuda:0", nogds=True) as file:
        return {name: file.get_tensor(name) for name in list(file.keys())}


def runai_model_streamer(path: str) -> Tensors:
    from runai_model_streamer import SafetensorsStreamer

    with SafetensorsStreamer() as streamer:
        streamer.stream_file(path)
        return {name: tensor.cuda() for name, tensor in streamer.get_tensors()}
