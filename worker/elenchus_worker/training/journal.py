"""A training's steps: told to the client as they end, and kept with each checkpoint."""

import json
import math
import os
import shutil
import time
from pathlib import Path

from ..protocol import Json, Request, WorkerError

PROGRESS_FILE = "progress.json"
# What the checkpoints of earlier versions call a measure, and its name today.
FORMER_NAMES = {"cutOff": "truncated"}


class Journal:
    def __init__(self, request: Request, steps: int) -> None:
        self._request = request
        self._steps = steps
        self._interval: float = request.params["settings"]["checkpointSeconds"]
        self._folder = Path(request.params["work"], "checkpoints")
        # Where a checkpoint is written, before a rename makes it count.
        self.drafts = Path(request.params["work"], "drafts")
        shutil.rmtree(self.drafts, ignore_errors=True)
        whole = [one for one in self._folder.glob("*") if one.name.isdigit()]
        self.checkpoint = max(whole, key=lambda one: int(one.name), default=None)
        kept = read_progress(self.checkpoint) if self.checkpoint else {}
        self.before: list[Json] | None = kept.get("before")
        self.curve: list[Json] = kept.get("curve", [])
        self._saved_at = time.monotonic()
        self._started_at: float = self._saved_at - kept.get("seconds", 0)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started_at

    def is_checkpoint_due(self, step: int) -> bool:
        return step == self._steps or time.monotonic() - self._saved_at >= self._interval

    def add_step(self, metrics: dict[str, float]) -> None:
        self._request.stop_if_cancelled()
        point = {"step": len(self.curve) + 1, "metrics": metrics}
        for name, value in metrics.items():
            if not math.isfinite(value):
                # A resume would only come to the same end, and would bar another rate.
                shutil.rmtree(self._folder, ignore_errors=True)
                raise WorkerError(
                    "rejected",
                    f"At step {point['step']}, {name} is not a number. Use a lower learning rate.",
                )
        self.curve.append(point)
        self._request.emit({"kind": "step", **point})

    def keep(self, draft: Path) -> None:
        progress = {"before": self.before, "curve": self.curve, "seconds": self.seconds}
        (draft / PROGRESS_FILE).write_text(json.dumps(progress))
        flush_files(draft)
        self._folder.mkdir(exist_ok=True)
        older, self.checkpoint = self.checkpoint, self._folder / str(len(self.curve))
        draft.rename(self.checkpoint)
        if older:
            shutil.rmtree(older)
        self._saved_at = time.monotonic()


def read_progress(checkpoint: Path) -> Json:
    progress: Json = json.loads(
        (checkpoint / PROGRESS_FILE).read_text(),
        object_pairs_hook=lambda pairs: {FORMER_NAMES.get(key, key): held for key, held in pairs},
    )
    return progress


def flush_files(folder: Path) -> None:
    """Otherwise a power cut can leave a renamed folder of empty files."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
