"""LoRA training. docs/training.md describes the methods."""
