"""The network of model format 1, so that training can go on from such a folder."""

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from jobsift.tagger.features import BLOCK, Features
from jobsift.training.tagger.network import TokenLayers
from jobsift.training.tagger.tables import Table


class SharedTable(Table):
    """Every feature has a row, and shares it with others."""

    def rows(self, features: Features) -> NDArray[np.intp]:
        return features.astype(np.intp) % len(self.vectors)

    def add(self, features: Features, counts: NDArray[np.int64], most: int) -> None:
        """No feature is new to it."""


class BlockLayers(TokenLayers):
    """The LSTM steps over blocks of eight tokens, and knows no pieces."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__(width, outputs, memory=48)

    def forward(self, words: Tensor, pairs: Tensor, layout: Tensor, *_: Tensor) -> Tensor:
        blocks = self.local(words, pairs, layout).reshape(len(words), -1, BLOCK, self.width)
        return self.scores((blocks + self.recurrent(blocks.max(2).values).unsqueeze(2)).flatten(1, 2))
