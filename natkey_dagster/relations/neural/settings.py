"""How the paper's model is built and trained."""

from dataclasses import dataclass

INPUTS = ("T", "T+C", "T+H", "T+C+H")
"""The paper's ablation: the table, with its contexts, its headers, or both."""


@dataclass(frozen=True)
class NeuralSettings:
    """The defaults are those of the paper's section 3.2, which tuned `epochs` between 1 and 5."""

    encoder: str = "google-bert/bert-base-uncased"
    """A name on the Hugging Face hub, or a folder. Its weights must be safetensors."""
    inputs: str = "T+C+H"
    max_length: int = 256
    batch_size: int = 16
    learning_rate: float = 3e-5
    dropout: float = 0.5
    epochs: int = 3
    tables_per_relation: int = 3300
    checkpoint_every: int = 500
    seed: int = 0
    is_frozen: bool = False
    """Whether the encoder stays as it is, with the other changes that `recipe` describes."""


PRESETS = {
    "paper": NeuralSettings(),
    "small": NeuralSettings(
        encoder="sentence-transformers/all-MiniLM-L6-v2",
        max_length=48,
        batch_size=64,
        learning_rate=2e-3,
        dropout=0.2,
        epochs=6,
        tables_per_relation=30,
        is_frozen=True,
    ),
}
