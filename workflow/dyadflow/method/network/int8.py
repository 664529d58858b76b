"""Linear layers in 8 bits. Each row of the weights, and each token, has a step of its own."""

import platform

import torch

# Torch has a quick product of 8-bit matrices only here. Elsewhere floats give the same sums.
HAS_KERNEL = platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available()
STEPS = 127  # also of the inputs: AVX2 adds two products in 16 bits, which 255 would overflow


class Int8Linear(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, layer: torch.nn.Linear | torch.nn.Conv2d) -> None:
        super().__init__()
        weight = layer.weight.flatten(start_dim=1)
        self.step = weight.abs().amax(dim=1).clamp(min=1e-20) / STEPS
        whole = (weight / self.step[:, None]).round_()
        self.row_sums, self.bias = whole.sum(dim=1) * self.step, layer.bias
        self.weight = weight.new_empty(0)  # networks ask their layers for its type
        self.is_packed = HAS_KERNEL and whole.is_cpu
        self.zeros = torch.zeros(len(whole), dtype=torch.int64)
        self.whole = (
            torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), None)
            if self.is_packed
            else whole
        )

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        least = tokens.amin(dim=-1, keepdim=True)
        step = (tokens.amax(dim=-1, keepdim=True) - least).clamp(min=1e-20) / STEPS
        whole = torch.addcmul(0.5 - least / step, tokens, 1 / step).to(torch.uint8)
        outputs = self._product(whole).mul_(step).addcmul_(least, self.row_sums)
        return outputs if self.bias is None else outputs.add_(self.bias)

    def _product(self, whole: torch.Tensor) -> torch.Tensor:
        if not self.is_packed:
            return (whole.float() @ self.whole.T).mul_(self.step)
        inputs, weights = (whole, 1.0, 0), (self.whole, self.step, self.zeros, None)
        outputs = 1.0, 0, torch.float32  # a scale, a zero point and a type, as for the others
        return torch.ops.onednn.qlinear_pointwise(*inputs, *weights, *outputs, "none", [], "")


class Int8Patches(Int8Linear):
    """A convolution whose patches do not overlap is a linear layer on each of them."""

    def __init__(self, layer: torch.nn.Conv2d) -> None:
        super().__init__(layer)
        self.down, self.across = layer.stride

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        patches = pictures.unfold(2, self.down, self.down).unfold(3, self.across, self.across)
        return super().forward(patches.movedim(1, 3).flatten(start_dim=3)).movedim(3, 1)


def _cuts_patches(layer: torch.nn.Module) -> bool:
    if type(layer) is not torch.nn.Conv2d:
        return False
    plain = layer.stride, (0, 0), (1, 1), 1
    return (layer.kernel_size, layer.padding, layer.dilation, layer.groups) == plain


def use_int8(network: torch.nn.Module) -> None:
    for parent in list(network.modules()):
        for name, child in list(parent.named_children()):
            if type(child) is torch.nn.Linear:
                setattr(parent, name, Int8Linear(child))
            elif _cuts_patches(child):
                setattr(parent, name, Int8Patches(child))
    for rest in (*network.parameters(), *network.buffers()):
        rest.data = rest.data.clone()  # or the whole file would stay mapped into memory
