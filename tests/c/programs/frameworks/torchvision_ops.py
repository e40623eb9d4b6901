"""torchvision's own kernels, whose wheel carries a renamed copy of the runtime."""

import torch
import torchvision

torch.manual_seed(0)
corners = torch.rand(500, 2) * 100
boxes = torch.cat([corners, corners + torch.rand(500, 2) * 30 + 1], dim=1)
scores = torch.rand(500)
kept = torchvision.ops.nms(boxes.cuda(), scores.cuda(), 0.3)
assert torch.equal(kept.cpu(), torchvision.ops.nms(boxes, scores, 0.3))
pooled = torchvision.ops.roi_align(torch.rand(1, 3, 128, 128).cuda(), [boxes.cuda()], 7)
model = torchvision.models.resnet18().cuda().eval()
print(
    len(kept), pooled.sum().item().hex(), model(torch.rand(2, 3, 64, 64).cuda()).argmax(1).tolist()
)
