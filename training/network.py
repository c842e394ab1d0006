"""The network of qbank/scanning/glyphs.py, in the form in which it is trained."""

from itertools import pairwise

import torch
from characters import DIGITS
from torch import Tensor, nn

from qbank.scanning.glyphs import CLASSES, HALVED_AFTER, SIDE

CHANNELS, HIDDEN = (1, 16, 48, 80, 96, 128), 160


class Block(nn.Sequential):
    def __init__(self, before: int, after: int, halves: bool) -> None:
        convolution = nn.Conv2d(before, after, 3, padding=1, bias=False)
        # Normalising after pooling is quicker. Its scale stays at 1, or it would not fold in.
        normalisation = nn.BatchNorm2d(after)
        normalisation.weight.requires_grad = False
        pooling = nn.MaxPool2d(2) if halves else nn.Identity()
        super().__init__(convolution, pooling, normalisation, nn.ReLU(inplace=True))

    def folded(self) -> nn.Module:
        return nn.utils.fuse_conv_bn_eval(self[0], self[2])


class Reader(nn.Module):
    def __init__(self, measures: int) -> None:
        super().__init__()
        sizes = enumerate(pairwise(CHANNELS))
        self.blocks = nn.Sequential(*(Block(*size, at in HALVED_AFTER) for at, size in sizes))
        places = (SIDE >> len(HALVED_AFTER)) ** 2
        self.hidden = nn.Linear(places * CHANNELS[-1] + measures, HIDDEN)
        self.classes = nn.Linear(HIDDEN, len(CLASSES))
        # Only for training: having to name both digits teaches it what an overwritten one is.
        self.digits = nn.Linear(HIDDEN, len(DIGITS))

    def forward(self, pictures: Tensor, geometry: Tensor) -> tuple[Tensor, Tensor]:
        seen = self.blocks(pictures).permute(0, 2, 3, 1).flatten(1)
        hidden = self.hidden(torch.hstack([seen, geometry])).relu()
        return self.classes(hidden), self.digits(hidden)

    def arrays(self) -> list[Tensor]:
        """Each layer's weights, with the outputs last, and its offsets."""
        layers = *(block.folded() for block in self.blocks), self.hidden, self.classes
        return [array for layer in layers for array in (layer.weight.movedim(0, -1), layer.bias)]
