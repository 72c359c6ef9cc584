"""How far a network's scores are from the targets."""

import torch
from torch import Tensor
from torch.nn import functional

from jobsift.tagger.heads import MAX_SPAN, Heads
from jobsift.training.tagger.targets import SURE, UNKNOWN

# Every token has a section and few are in a span, so sections would otherwise crowd the spans out.
SECTION_WEIGHT = 0.3


def tagging_loss(
    heads: Heads, scores: Tensor, shares: Tensor, lengths: Tensor, section_weight: float = SECTION_WEIGHT
) -> Tensor:
    """The mean loss a token. All three have a row a token, for any number of ads; padding is UNKNOWN."""
    known = shares != UNKNOWN
    wanted = shares * known / SURE
    widths = [heads.kinds.start, heads.kinds.stop - heads.kinds.start, heads.link - heads.binary.start]
    sections, kinds, binary, _ = torch.split(scores, [*widths, scores.shape[1] - heads.link], dim=1)
    weights = torch.full((heads.link,), 0.5, device=scores.device)
    weights[heads.first] = 1
    weights[heads.optional] = 1.5
    weights[heads.sentence] = section_weight
    loss = functional.binary_cross_entropy_with_logits(
        binary, wanted[:, heads.binary], (known * weights)[:, heads.binary], reduction="sum"
    )
    loss = loss + section_weight * _cross_entropy(sections, wanted[:, heads.sections])
    loss = loss + 0.3 * _cross_entropy(kinds, wanted[:, heads.kinds])

    first = lengths.nonzero()[:, 0]
    reach = (first[:, None] + torch.arange(MAX_SPAN, device=scores.device)).clamp(max=len(scores) - 1)
    link, stop = scores[:, heads.link : heads.stop + 1][reach].unbind(2)
    pointers = link.cumsum(1) + stop + scores[first][:, heads.length_columns]
    misses = functional.cross_entropy(pointers, lengths[first].long() - 1, reduction="none")
    return (loss + misses @ wanted[first][:, heads.first].sum(1)) / len(scores)


def _cross_entropy(scores: Tensor, wanted: Tensor) -> Tensor:
    # Classes first: torch is slow at a softmax over a few neighbouring numbers.
    return -(wanted.T * scores.T.contiguous().log_softmax(0)).sum()
