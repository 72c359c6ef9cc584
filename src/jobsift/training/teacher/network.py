"""A pretrained encoder under the tagger's heads."""

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from jobsift.errors import ModelError
from jobsift.tagger.features import PADDING

_MAX_PIECES = 512


class Teacher(nn.Module):
    def __init__(self, encoder: PreTrainedModel, outputs: int) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        # Most of a multilingual model's weights are its table of pieces. Left as it is, it costs the optimizer no
        # memory, and the words that the labelled ads lack stay in step with those they have.
        encoder.get_input_embeddings().requires_grad_(False)
        self.layout = nn.Embedding(PADDING, width)
        nn.init.normal_(self.layout.weight, std=0.1)
        self.output = nn.Sequential(nn.Dropout(0.1), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, outputs))

    def forward(self, pieces: Tensor, places: Tensor, layout: Tensor, mask: Tensor | None = None) -> Tensor:
        """Scores for each token, shaped windows by tokens by columns. The arguments are those of a `Window`."""
        states = self.encoder(input_ids=pieces, attention_mask=mask).last_hidden_state
        states = torch.gather(states, 1, places.unsqueeze(2).expand(-1, -1, states.shape[2]))
        scores: Tensor = self.output(states + self.layout(layout))
        return scores


def load_encoder(name: str) -> tuple[PreTrainedModel, str]:
    """An encoder from a folder or the Hugging Face hub, and its tokenizer's definition, with the window's length."""
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]  # it lists the pretraining heads that we leave out
    try:
        encoder = AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        raise ModelError(f"the encoder {name} cannot be loaded: {error}") from error
    if encoder.config.is_encoder_decoder or not hasattr(tokenizer, "backend_tokenizer"):
        raise ModelError(f"{name} must be an encoder with a fast tokenizer, such as BERT or XLM-RoBERTa")
    positions = getattr(encoder.config, "max_position_embeddings", _MAX_PIECES) - 2  # RoBERTa counts from 2
    tokenizer.backend_tokenizer.enable_truncation(min(positions, _MAX_PIECES))
    return encoder, tokenizer.backend_tokenizer.to_str()
