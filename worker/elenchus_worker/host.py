"""Keeps one model in memory, and changes its adapter between batches."""

from pathlib import Path
from typing import Any

from .adapter import WEIGHTS_FILE, apply_adapter, is_removable
from .model import LoadedModel, best_device, load_model


class Host:
    def __init__(self, folder: str, context_size: int) -> None:
        self._folder = folder
        self._context_size = context_size
        self.release()

    def release(self) -> None:
        """Frees its memory. The next use loads it again."""
        self._model: LoadedModel | None = None
        self._worn: tuple[str, int] | None = None
        self._removable: Any = None

    def wearing(self, adapter: str | None) -> LoadedModel:
        wanted = (adapter, Path(adapter, WEIGHTS_FILE).stat().st_mtime_ns) if adapter else None
        if self._worn and self._worn != wanted:
            self._take_off()
        model = self._model or load_model(self._folder, self._context_size, best_device())
        if adapter and not self._worn:
            # An adapter that fails half-way must not leave its layers behind.
            self._model = None
            adapted = apply_adapter(model.network, adapter).eval()
            self._removable = adapted if is_removable(adapted, adapter) else None
            self._worn = wanted
        self._model = model
        return model

    def _take_off(self) -> None:
        if self._removable is None:
            self.release()
        else:
            self._removable.unload()
            self._worn = self._removable = None
