"""Trains two small models and prints every loss, bit for bit."""

import os

import torch
from counters import counter, require_staged
from torch import nn
from torch.utils.data import DataLoader, TensorDataset


def report(name, losses):
    assert losses[-1] < losses[0], f"the {name} did not learn: {losses}"
    print(name, *(loss.hex() for loss in losses))


def training_step(model, optimizer, inputs, targets):
    loss = nn.functional.cross_entropy(model(inputs).flatten(0, -2), targets.flatten())
    loss.backward()
    optimizer.step()
    return loss.detach()


def train_convolutional_net():
    """Batches come pinned from worker processes, and go up on a stream of their own."""
    labels = torch.randint(10, (1024,))
    images = torch.randn(1024, 3, 32, 32) + labels.view(-1, 1, 1, 1) / 5
    loader = DataLoader(TensorDataset(images, labels), 64, num_workers=2, pin_memory=True)
    model = nn.Sequential(
        nn.Conv2d(3, 16, 3),
        nn.BatchNorm2d(16),
        nn.ReLU(),
        nn.Conv2d(16, 16, 3, stride=2),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(16 * 14 * 14, 10),
    ).cuda()
    optimizer = torch.optim.SGD(model.parameters(), 0.01, momentum=0.9)
    uploads = torch.cuda.Stream()
    losses = []
    for _ in range(2):
        for batch in loader:
            assert batch[0].is_pinned()
            with torch.cuda.stream(uploads):
                on_device = [part.cuda(non_blocking=True) for part in batch]
            torch.cuda.current_stream().wait_stream(uploads)
            for part in on_device:
                part.record_stream(torch.cuda.current_stream())
            optimizer.zero_grad()
            losses.append(training_step(model, optimizer, *on_device).item())
    report("convolutional net", losses)


def train_transformer():
    """After a warm-up, each step is one replay of a CUDA graph."""
    vocabulary, width = 8192, 256
    layer = nn.TransformerEncoderLayer(width, 4, 512, batch_first=True)
    model = nn.Sequential(
        nn.Embedding(vocabulary, width),
        nn.TransformerEncoder(layer, 2),
        nn.Linear(width, vocabulary),
    ).cuda()
    optimizer = torch.optim.Adam(model.parameters(), 1e-3, capturable=True)
    tokens = torch.randint(64, (8, 32)).cuda()
    warm_up = torch.cuda.Stream()
    warm_up.wait_stream(torch.cuda.current_stream())
    losses = []
    with torch.cuda.stream(warm_up):
        for _ in range(3):
            optimizer.zero_grad()
            losses.append(training_step(model, optimizer, tokens, tokens + 1).item())
    optimizer.zero_grad()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        loss = training_step(model, optimizer, tokens, tokens + 1)
    for _ in range(20):
        tokens.copy_(torch.randint(64, (8, 32)))
        graph.replay()
        losses.append(loss.item())
    report("transformer", losses)
    print("weights", model[0].weight.detach().cpu().double().sum().item().hex())


def main():
    os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"
    torch.use_deterministic_algorithms(True)
    torch.manual_seed(0)
    # By default, staging starts only after this much.
    torch.zeros(256 << 20, dtype=torch.uint8).cuda().cpu()
    before = counter("ring.copies")
    train_convolutional_net()
    train_transformer()
    # The two large weights go up, and one comes down.
    require_staged(3, since=before)


if __name__ == "__main__":
    main()
