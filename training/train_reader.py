"""Train the network that reads answer sheets, and write qbank/scanning/reader.npz.

    pip install torch
    python training/train_reader.py MNIST_FOLDER BHMSDS_FOLDER optdigits-orig.tra

The first folder holds MNIST's four files, unpacked, and the second holds symbols/.
qbank/scanning/NOTICE.md gives the data's authors and licences.
Training is slow on a processor without bfloat16 instructions.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from characters import DIGITS, load_characters
from network import Reader
from samples import Samples
from torch import Tensor
from torch.nn import functional

from qbank.scanning.glyphs import CLASSES, SIDE, WEIGHTS

LOTS, LOT = 12, 100_000
ROUNDS, ROUND, BATCH = 240, 51_200, 128
EASY = 0.15  # the weight of an example that has been learnt. A hard one has up to 1 more
NAMING = 0.3  # the weight of naming the digits, beside that of the class


class Examples(NamedTuple):
    pictures: Tensor  # as bytes
    geometry: Tensor
    classes: Tensor
    digits: Tensor  # 1 for each that is in the picture, and all -1 where that is not known


def draw_lot(sources: list[Path], seed: int) -> Examples:
    samples = Samples(load_characters(*sources), np.random.default_rng(seed))
    glyphs, labels = zip(*(samples.draw() for _ in range(LOT)), strict=True)
    digits = np.array([[digit in label for digit in DIGITS] for label in labels], np.float32)
    digits[~digits.any(1)] = -1
    return Examples(
        torch.from_numpy(np.stack([np.uint8(255 * glyph.picture) for glyph in glyphs]))[:, None],
        torch.tensor([glyph.geometry for glyph in glyphs], dtype=torch.float32),
        torch.tensor([CLASSES.index(label[0]) for label in labels]),
        torch.from_numpy(digits),
    )


def bent(pictures: Tensor) -> Tensor:
    """Each pulled out of shape in its own way, so that no round sees the same picture."""
    still = functional.affine_grid(torch.eye(2, 3)[None], [1, 1, SIDE, SIDE], align_corners=False)
    pulls = torch.randn(len(pictures), 2, 4, 4) * 0.08 * torch.rand(len(pictures), 1, 1, 1)
    smooth = functional.interpolate(pulls, SIDE, mode="bilinear", align_corners=True)
    return functional.grid_sample(pictures, still + smooth.movedim(1, -1), align_corners=False)


def train(lots: list[Examples]) -> None:
    torch.manual_seed(0)
    pictures, geometry, classes, digits = map(torch.cat, zip(*lots, strict=True))
    reader = Reader(geometry.shape[1]).to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(reader.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 2.5e-3, ROUNDS * ROUND // BATCH, pct_start=0.03, anneal_strategy="linear"
    )
    losses = torch.ones(len(pictures))
    for number in range(1, ROUNDS + 1):
        for batch in torch.multinomial(EASY + losses.clamp(max=1), ROUND).split(BATCH):
            seen = bent(pictures[batch] / 255)
            with torch.autocast("cpu", torch.bfloat16):
                scores, named = reader(seen, geometry[batch])
            scores, named = scores.float(), named.float()
            loss = functional.cross_entropy(scores, classes[batch], reduction="none")
            naming = functional.binary_cross_entropy_with_logits(
                named, digits[batch].clamp(min=0), (digits[batch] >= 0).float(), reduction="sum"
            )
            optimiser.zero_grad()
            ((loss.sum() + NAMING * naming) / BATCH).backward()
            optimiser.step()
            schedule.step()
            losses[batch] = loss.detach()
        print(f"round {number} of {ROUNDS}: loss {losses.mean():.4f}", flush=True)
    arrays = reader.eval().arrays()
    np.savez_compressed(WEIGHTS, *(array.detach().half().numpy() for array in arrays))


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        drawn = list(pool.map(partial(draw_lot, list(map(Path, sys.argv[1:]))), range(LOTS)))
    train(drawn)
