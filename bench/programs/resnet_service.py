"""Serves batches of 8 images with ResNet-18. Each line of input gives a number of requests.

Prints the seconds of one, or 0 if the device is full. CUDA starts at the first line.
"""

import sys
import time

import torch
import torchvision

MODEL = torchvision.models.resnet18().eval()
IMAGES = torch.randn(8, 3, 224, 224)


def serve(requests: int) -> float:
    model = MODEL.cuda()
    start = time.perf_counter()
    with torch.inference_mode():
        answers = [model(IMAGES.cuda()).cpu() for _ in range(requests)]
    seconds = time.perf_counter() - start
    assert answers[-1].isfinite().all()
    return seconds / requests


if __name__ == "__main__":
    print("ready", flush=True)
    for line in sys.stdin:
        try:
            print(serve(int(line)), flush=True)
        except RuntimeError as error:
            if not any(word in str(error) for word in ("memory", "CUBLAS", "CUDNN", "engine")):
                raise
            print(0, flush=True)
