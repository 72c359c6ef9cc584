"""The fast tagger's network, in two halves: one for a word alone, one for words in their ad."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from jobsift.tagger.features import BLOCK, PADDING

WORD_TABLE = (180_000, 64)
PAIR_TABLE = (130_000, 16)
_BEFORE_CONTEXT, _AFTER_CONTEXT = (1, 2), (4, 1, 1)  # the convolutions' dilations
_MEMORY = 48


class WordLayers(nn.Module):
    """From the sum of a word's features to its vector. Cached at run time, so its size is nearly free."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.direct = nn.Linear(WORD_TABLE[1], width)
        self.hidden = nn.Sequential(nn.Linear(WORD_TABLE[1], 128), nn.ReLU(), nn.Linear(128, width))

    def forward(self, features: Tensor) -> Tensor:
        vectors = self.direct(features) + self.hidden(features)
        return functional.layer_norm(vectors, vectors.shape[-1:])


class Convolution(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.layer = nn.Conv2d(width, width, (1, 3), padding=(0, dilation), dilation=(1, dilation))

    def forward(self, states: Tensor) -> Tensor:
        # As an image of one row with the channels last, for which torch and ONNX Runtime have their fastest kernels.
        return states + torch.relu_(self.layer(states))


class ContextLayers(nn.Module):
    """Convolutions see a token's neighbours; an LSTM over blocks of tokens carries the whole ad, headings above all."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.extras = nn.Linear(PAIR_TABLE[1], width, bias=False)
        self.layout = nn.Embedding(PADDING + 1, width)
        nn.init.normal_(self.layout.weight, std=0.3)
        self.before = nn.Sequential(*(Convolution(width, dilation) for dilation in _BEFORE_CONTEXT))
        self.lstm = nn.LSTM(width, _MEMORY, bidirectional=True)
        self.spread = nn.Linear(2 * _MEMORY, width)
        self.after = nn.Sequential(*(Convolution(width, dilation) for dilation in _AFTER_CONTEXT))
        self.output = nn.Linear(width, outputs)
        with torch.no_grad():  # open forget gates, so that a heading is remembered from the first step on
            for name in "bias_ih_l0", "bias_ih_l0_reverse":
                self.lstm.get_parameter(name)[_MEMORY : 2 * _MEMORY] += 1.5

    def forward(self, words: Tensor, pairs: Tensor, layout: Tensor) -> Tensor:
        ads, width = len(layout) if self.training else 1, self.spread.out_features
        states = self.before((words + self.extras(pairs) + self.layout(layout)).unsqueeze(1).permute(0, 3, 1, 2))
        blocks = functional.max_pool2d(states, (1, BLOCK)).permute(0, 2, 3, 1).reshape(ads, -1, width)
        context = self.spread(self.lstm(blocks.transpose(0, 1))[0]).transpose(0, 1)
        states = states.permute(0, 2, 3, 1).reshape(ads, -1, BLOCK, width) + context.unsqueeze(2)
        states = self.after(states.reshape(ads, 1, -1, width).permute(0, 3, 1, 2))
        scores: Tensor = self.output(states.permute(0, 2, 3, 1).reshape(ads, -1, width))
        return scores


class Network(nn.Module):
    """The two tables of hashed features are buffers: a step touches few of their rows, so they learn apart."""

    word_table: Tensor
    pair_table: Tensor

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("word_table", torch.zeros(WORD_TABLE))
        self.register_buffer("pair_table", torch.zeros(PAIR_TABLE))
        self.words = WordLayers(width)
        self.context = ContextLayers(width, outputs)
