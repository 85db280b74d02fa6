"""The course of any training: measure, fit, measure, save."""

import math
import sys
from pathlib import Path

from ..model import Head, LoadedModel, best_device, load_model
from ..protocol import Json, Request, WorkerError
from .examples import Row, encode_row
from .job import Job, Method
from .journal import Journal, flush_files
from .lora import adapted_layers, save_adapter, trainable_adapter


def train(request: Request) -> Json:
    params = request.params
    method, settings, device = params["method"], params["settings"], best_device()
    head: Head = "new score" if method == "reward" else "text"
    model = load_model(params["folder"], sys.maxsize, device, head)
    rows = _rows_that_fit(model, params, "examples", "training")
    held_out = _rows_that_fit(model, params, "heldOut", "held-out")
    adapted = trainable_adapter(model.network, settings, params.get("from"))
    steps = settings["epochs"] * math.ceil(len(rows) / settings["batchSize"])
    journal = Journal(request, steps)
    trainer = _trainer_of(Job(request, method, settings, model, adapted, rows, steps, journal))

    measured = held_out or rows

    def measure() -> list[Json]:
        adapted.eval()
        measures = trainer.measure(measured)
        values = (value for one in measures for value in one.values() if isinstance(value, float))
        if not all(map(math.isfinite, values)):
            raise WorkerError("rejected", "The model's scores are not numbers.")
        return [{"row": row.index, **one} for row, one in zip(measured, measures, strict=True)]

    request.emit(
        {
            "kind": "started",
            "device": device,
            "steps": steps,
            "rows": {
                "training": _counts(rows, params["examples"]),
                "heldOut": _counts(held_out, params["heldOut"]),
            },
            "targetModules": adapted_layers(adapted),
            "curve": journal.curve,
            "seconds": journal.seconds,
        }
    )
    journal.before = journal.before or measure()
    request.emit({"kind": "before", "measures": journal.before})
    trainer.fit()
    after = measure()
    folder = Path(params["work"], "adapter")
    save_adapter(adapted, folder, params["base"])
    flush_files(folder)
    return {"after": after}


def _rows_that_fit(model: LoadedModel, params: Json, key: str, label: str) -> list[Row]:
    settings = params["settings"]
    limit = min(settings["maxLength"], model.context_size)
    answer_room = settings.get("maxTokens", 0)
    rows = [encode_row(model, params["method"], at, one) for at, one in enumerate(params[key])]
    fitting = [row for row in rows if row.length + answer_room <= limit]
    if rows and not fitting:
        shortest = min(row.length for row in rows) + answer_room
        raise WorkerError(
            "context",
            f"Every {label} row is longer than {limit} tokens. The shortest has {shortest}.",
        )
    return fitting


def _counts(used: list[Row], given: list[Json]) -> Json:
    return {"used": len(used), "tooLong": len(given) - len(used)}


def _trainer_of(job: Job) -> Method:
    if job.method == "ppo":
        from .ppo import Ppo

        return Ppo(job)
    try:
        from .trl_methods import TrlMethod
    except ModuleNotFoundError as error:
        raise WorkerError(
            "fatal", f"The Python of ELENCHUS_PYTHON lacks {error.name}. Install trl, or unset it."
        ) from error
    return TrlMethod(job)
