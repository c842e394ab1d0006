"""Train the network that reads answer sheets, and write qbank/scanning/reader.npz.

    pip install torch
    python training/train_reader.py MNIST_FOLDER BHMSDS_FOLDER

The first folder holds train-images-idx3-ubyte and train-labels-idx1-ubyte, and the second holds
symbols/. qbank/scanning/NOTICE.md gives the data's authors and licences.
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from samples import Samples, load_characters
from torch import Tensor, nn
from torch.nn import functional

from qbank.scanning.glyphs import CLASSES, SIDE, WEIGHTS

SAMPLES, HELD_OUT, BATCH, EPOCHS = 320_000, 5_000, 128, 6
CHANNELS, HIDDEN = (1, 20, 40, 64, 128), 128


class Reader(nn.Module):
    """What glyphs.py computes, with batch normalisation, which `arrays` folds in."""

    def __init__(self, measures: int) -> None:
        super().__init__()
        self.blocks = nn.Sequential(
            *(
                nn.Sequential(
                    nn.Conv2d(before, after, 3, padding=1, bias=False),
                    nn.BatchNorm2d(after),
                    nn.MaxPool2d(2),
                    nn.ReLU(),
                )
                for before, after in pairwise(CHANNELS)
            )
        )
        places = (SIDE >> len(self.blocks)) ** 2
        self.hidden = nn.Linear(places * CHANNELS[-1] + measures, HIDDEN)
        self.scores = nn.Linear(HIDDEN, len(CLASSES))

    def forward(self, pictures: Tensor, geometry: Tensor) -> Tensor:
        seen = self.blocks(pictures).permute(0, 2, 3, 1).flatten(1)
        return self.scores(self.hidden(torch.hstack([seen, geometry])).relu())

    def arrays(self) -> list[Tensor]:
        """Each layer's weights, with the outputs last, and its offsets."""
        fused = [nn.utils.fuse_conv_bn_eval(*block[:2]) for block in self.blocks]
        layers = *fused, self.hidden, self.scores
        return [array for layer in layers for array in (layer.weight.movedim(0, -1), layer.bias)]


def bent(pictures: Tensor) -> Tensor:
    """Each pulled out of shape in its own way, so that no epoch sees the same picture."""
    still = functional.affine_grid(torch.eye(2, 3)[None], [1, 1, SIDE, SIDE], align_corners=False)
    pulls = torch.randn(len(pictures), 2, 4, 4) * 0.08 * torch.rand(len(pictures), 1, 1, 1)
    smooth = functional.interpolate(pulls, SIDE, mode="bilinear", align_corners=True)
    return functional.grid_sample(pictures, still + smooth.movedim(1, -1), align_corners=False)


def main(mnist: Path, bhmsds: Path) -> None:
    torch.manual_seed(0)
    samples = Samples(load_characters(mnist, bhmsds), np.random.default_rng(0))
    glyphs, characters = zip(*(samples.draw() for _ in range(SAMPLES)), strict=True)
    pictures = torch.from_numpy(np.stack([glyph.picture for glyph in glyphs]))[:, None]
    geometry = torch.tensor([glyph.geometry for glyph in glyphs], dtype=torch.float32)
    labels = torch.tensor([CLASSES.index(character) for character in characters])

    reader = Reader(geometry.shape[1]).to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(reader.parameters(), weight_decay=0.05)
    steps = EPOCHS * -(-(SAMPLES - HELD_OUT) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, steps, pct_start=0.15)
    for epoch in range(1, EPOCHS + 1):
        reader.train()
        for batch in (HELD_OUT + torch.randperm(SAMPLES - HELD_OUT)).split(BATCH):
            optimiser.zero_grad()
            scores = reader(bent(pictures[batch]), geometry[batch])
            functional.cross_entropy(scores, labels[batch]).backward()
            optimiser.step()
            schedule.step()
        with torch.no_grad():
            named = reader.eval()(pictures[:HELD_OUT], geometry[:HELD_OUT]).argmax(1)
            print(f"epoch {epoch}: {(named == labels[:HELD_OUT]).float().mean():.4f}", flush=True)
            np.savez_compressed(WEIGHTS, *(array.half().numpy() for array in reader.arrays()))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
