"""A CUDA tensor that a second process changes in place."""

import torch
import torch.multiprocessing


def double(inbox, outbox):
    tensor = inbox.get()
    tensor.mul_(2)
    torch.cuda.synchronize()
    del tensor
    outbox.put("done")


if __name__ == "__main__":
    context = torch.multiprocessing.get_context("spawn")
    inbox, outbox = context.Queue(), context.Queue()
    worker = context.Process(target=double, args=(inbox, outbox))
    worker.start()
    original = torch.arange(1 << 21)
    shared = original.cuda()
    inbox.put(shared)
    print(outbox.get(timeout=300))
    worker.join()
    assert worker.exitcode == 0 and torch.equal(shared.cpu(), 2 * original)
