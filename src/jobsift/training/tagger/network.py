"""The fast tagger's network, in two halves: one for a word alone, one for words in their ad."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from jobsift.tagger.features import PADDING
from jobsift.training.tagger.tables import Table

WORD_WIDTH, PAIR_WIDTH = 64, 16
_TOPIC = 32  # numbers of a word's vector that only say what its sentence is about
_HIDDEN = 128
_BEFORE_CONTEXT, _AFTER_CONTEXT = (1, 2), (4, 1, 1)  # the convolutions' dilations


class WordLayers(nn.Module):
    """From the sum of a word's features to its vector. Cached at run time, so its size is nearly free."""

    def __init__(self, width: int, topic: int = _TOPIC) -> None:
        super().__init__()
        self.width = width
        self.direct = nn.Linear(WORD_WIDTH, width + topic)
        self.hidden = _perceptron(WORD_WIDTH, width + topic)

    def forward(self, features: Tensor) -> Tensor:
        vectors = self.direct(features) + self.hidden(features)
        return torch.cat([functional.layer_norm(vectors[:, : self.width], [self.width]), vectors[:, self.width :]], 1)


class Convolution(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.layer = nn.Conv2d(width, width, (1, 3), padding=(0, dilation), dilation=(1, dilation))

    def forward(self, states: Tensor) -> Tensor:
        # As an image of one row with the channels last, for which torch and ONNX Runtime have their fastest kernels.
        return states + torch.relu_(self.layer(states))


class TokenLayers(nn.Module):
    """Convolutions see a token's neighbours. Between them an LSTM carries the whole ad, headings above all."""

    def __init__(self, width: int, outputs: int, memory: int) -> None:
        super().__init__()
        self.width = width
        self.extras = nn.Linear(PAIR_WIDTH, width, bias=False)
        self.layout = nn.Embedding(PADDING + 1, width)
        nn.init.normal_(self.layout.weight, std=0.3)
        self.before = nn.Sequential(*(Convolution(width, dilation) for dilation in _BEFORE_CONTEXT))
        self.lstm = nn.LSTM(width, memory, bidirectional=True)
        self.spread = nn.Linear(2 * memory, width)
        self.after = nn.Sequential(*(Convolution(width, dilation) for dilation in _AFTER_CONTEXT))
        self.output = nn.Linear(width, outputs)
        with torch.no_grad():  # open forget gates, so that a heading is remembered from the first step on
            for name in "bias_ih_l0", "bias_ih_l0_reverse":
                self.lstm.get_parameter(name)[memory : 2 * memory] += 1.5

    def local(self, words: Tensor, pairs: Tensor, layout: Tensor) -> Tensor:
        return _rows(self.before(_image(words + self.extras(pairs) + self.layout(layout))))

    def recurrent(self, pieces: Tensor) -> Tensor:
        context: Tensor = self.spread(self.lstm(pieces.transpose(0, 1))[0]).transpose(0, 1)
        return context

    def scores(self, states: Tensor) -> Tensor:
        scores: Tensor = self.output(_rows(self.after(_image(states))))
        return scores


class ContextLayers(TokenLayers):
    """The LSTM steps from piece to piece. It gets the maxima of a piece's states, and the sum of its topics."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__(width, outputs, memory=64)
        self.meaning = _perceptron(width + _TOPIC + PAIR_WIDTH, width)

    def forward(
        self, words: Tensor, pairs: Tensor, layout: Tensor, members: Tensor, weights: Tensor, owners: Tensor
    ) -> Tensor:
        """All are shaped ads by tokens or ads by pieces. `members` and `owners` count through the whole batch."""
        words, topics = words.split([self.width, _TOPIC], 2)  # type: ignore[no-untyped-call]
        states = self.local(words, pairs, layout)
        pieces = gather(states, members).max(2).values
        sums = (weights.unsqueeze(2) @ gather(torch.cat([topics, pairs], 2), members)).squeeze(2)
        context = self.recurrent(pieces + self.meaning(torch.cat([pieces, sums], 2)))
        return self.scores(states + gather(context, owners))


class Network(nn.Module):
    """The two tables are no parameters: a step touches few of their rows, so they learn apart."""

    def __init__(self, words: WordLayers, context: TokenLayers, word_table: Table, pair_table: Table) -> None:
        super().__init__()
        self.words, self.context, self.word_table, self.pair_table = words, context, word_table, pair_table

    @classmethod
    def new(cls, width: int, outputs: int) -> "Network":
        return cls(WordLayers(width), ContextLayers(width, outputs), Table.empty(WORD_WIDTH), Table.empty(PAIR_WIDTH))

    def weights(self) -> list[Tensor]:
        return [*self.parameters(), self.word_table.vectors, self.pair_table.vectors]


def gather(vectors: Tensor, places: Tensor) -> Tensor:
    return functional.embedding(places, vectors.reshape(-1, int(vectors.shape[-1])))


def _perceptron(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, outputs))


def _image(states: Tensor) -> Tensor:
    return states.unsqueeze(1).permute(0, 3, 1, 2)


def _rows(image: Tensor) -> Tensor:
    return image.permute(0, 2, 3, 1).squeeze(1)
