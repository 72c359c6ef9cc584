"""How the tables and the layers learn."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

_DECAY = 0.05


class TableOptimizer:
    """Adagrad with one step size a row, over only the rows that a batch uses."""

    def __init__(self, table: Tensor, rate: float) -> None:
        self.table, self.rate = table, rate
        # Not from zero: a feature seen once should move by its evidence, not by a full step.
        self._squares = torch.full((len(table), 1), 1e-9)

    def take(self, rows: NDArray[np.intp]) -> tuple[Tensor, Tensor]:
        """The distinct ones of these rows, ready for a gradient, and each one's place among them."""
        used, places = np.unique(rows, return_inverse=True)
        self._used = torch.from_numpy(used.astype(np.int64))
        self._rows = self.table.index_select(0, self._used).requires_grad_()
        return self._rows, torch.from_numpy(places)

    @torch.no_grad()
    def step(self, scale: float) -> None:
        if (gradient := self._rows.grad) is not None:
            squares = self._squares.index_select(0, self._used) * 0.999 + gradient.square().mean(1, keepdim=True)
            self._squares.index_copy_(0, self._used, squares)
            self._rows.addcmul_(gradient, (squares + 1e-12).rsqrt(), value=-self.rate * scale)
            self.table.index_copy_(0, self._used, self._rows)


class LayerOptimizer:
    """Muon (momentum, made orthogonal) for the inner matrices and AdamW for the rest.

    torch's own Muon works in bfloat16, which most processors emulate slowly.
    """

    def __init__(self, network: nn.Module, rate: float) -> None:
        self.rate = rate
        named = dict(network.named_parameters())
        inner = {
            name
            for name, weights in named.items()
            if weights.ndim > 1 and "output" not in name and "layout" not in name
        }
        self._momenta = {weights: torch.zeros_like(weights) for name, weights in named.items() if name in inner}
        self._adam = torch.optim.AdamW([weights for name, weights in named.items() if name not in inner], fused=True)
        self._network = network

    @torch.no_grad()
    def step(self, scale: float) -> None:
        rate = self.rate * scale
        nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for weights, momentum in self._momenta.items():
            if weights.grad is not None:
                momentum.lerp_(weights.grad, 0.05)
                direction = _orthogonal(weights.grad.lerp(momentum, 0.95).reshape(len(weights), -1))
                size = 0.2 * max(direction.shape) ** 0.5  # as large a step as AdamW's
                weights.mul_(1 - _DECAY * rate).sub_(direction.reshape(weights.shape), alpha=rate * size)
        self._network.zero_grad()


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that bring every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
