"""SFT, reward and DPO training by TRL, on rows that are tokenized already."""

from typing import Any
from unittest.mock import patch

import torch
from datasets import Dataset
from transformers import PrinterCallback, TrainerCallback
from trl import DPOConfig, DPOTrainer, RewardConfig, RewardTrainer, SFTConfig, SFTTrainer

from ..protocol import Json
from ..shared_prefixes import sharing_prefixes
from .examples import Row
from .job import Job
from .journal import Journal
from .measures import measure_rows
from .passes import over_batches

TRAINERS = {
    "sft": (SFTTrainer, SFTConfig),
    "reward": (RewardTrainer, RewardConfig),
    "dpo": (DPOTrainer, DPOConfig),
}
METRIC_NAMES = {
    "loss": "loss",
    "accuracy": "accuracy",
    "rewards/accuracies": "accuracy",
    "margin": "margin",
    "rewards/margins": "margin",
    "learning_rate": "learningRate",
    "grad_norm": "gradientNorm",
}
NOT_LEARNED = -100


class TrlMethod:
    def __init__(self, job: Job) -> None:
        self._job = job

    def measure(self, rows: list[Row]) -> list[Json]:
        job = self._job
        size = job.settings["microBatch"]
        return over_batches(rows, size, job.request, lambda batch: measure_rows(job, batch))

    def fit(self) -> None:
        job = self._job
        trainer = _trainer(job)
        checkpoint = job.journal.checkpoint
        # TRL scores the vocabulary at prompts and padding too, unless this says yes.
        answers_only = patch("trl.trainer.utils._use_triton", lambda _device: True, create=True)
        with sharing_prefixes(job.model.network), answers_only:
            trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint))


def _trainer(job: Job) -> Any:
    kind, config = TRAINERS[job.method]

    class Trainer(kind):  # type: ignore[misc, valid-type]
        def _prepare_dataset(self, dataset: Any, *_args: Any) -> Any:
            """TRL would let a special token in a text end its turn, and would cut long rows."""
            return dataset

        def create_model_card(self, **_named: Any) -> None:
            """A checkpoint needs none."""

    arguments = config(**_arguments(job))
    # TRL refuses to copy a model across GPUs. One that is spread over them stays so.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    trainer = Trainer(
        model=job.adapted,
        args=arguments,
        train_dataset=Dataset.from_list([_columns(job.method, row) for row in job.rows]),
        processing_class=job.model.tokenizer,
        callbacks=[_Reporter(job.journal)],
    )
    trainer.remove_callback(PrinterCallback)
    # DPO would measure from a copy of the starting adapter. With none, it takes the bare model.
    if "ref" in job.adapted.peft_config:
        job.adapted.delete_adapter("ref")
    return trainer


def _columns(method: str, row: Row) -> Json:
    if method == "sft":
        [answer] = row.answers
        return {
            "input_ids": row.prompt + answer,
            "labels": [NOT_LEARNED] * len(row.prompt) + answer,
        }
    pair = {"chosen_ids": row.answers[0], "rejected_ids": row.answers[1]}
    return pair | ({"prompt_ids": row.prompt} if method == "dpo" else {"margin": float(row.margin)})


def _arguments(job: Job) -> Json:
    settings, device = job.settings, job.model.network.device.type
    batch = settings["batchSize"]
    micro = max(size for size in range(1, settings["microBatch"] + 1) if batch % size == 0)
    own: dict[str, Json] = {
        "sft": {},
        "reward": {"disable_dropout": False},
        "dpo": {"disable_dropout": False, "beta": settings.get("beta")},
    }
    return own[job.method] | {
        "output_dir": str(job.journal.drafts),
        "seed": settings["seed"],
        "num_train_epochs": settings["epochs"],
        "per_device_train_batch_size": micro,
        "gradient_accumulation_steps": batch // micro,
        "learning_rate": settings["learningRate"],
        "warmup_steps": int(settings["warmup"] * job.steps),
        "max_length": None,
        "use_cpu": device == "cpu",
        # TRL turns both on. A CPU only emulates the first, and pays a third more for the second.
        "bf16": device == "cuda" and torch.cuda.is_bf16_supported(),
        "gradient_checkpointing": device != "cpu",
        "dataloader_pin_memory": device == "cuda",
        "logging_steps": 1,
        # It would log an earlier loss in place of one that is not a number.
        "logging_nan_inf_filter": False,
        "save_strategy": "no",
        "report_to": "none",
        "disable_tqdm": True,
    }


class _Reporter(TrainerCallback):  # type: ignore[misc]
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def on_step_end(self, _args: Any, state: Any, control: Any, **_named: Any) -> None:
        control.should_save = self._journal.is_checkpoint_due(state.global_step)

    def on_log(self, *_args: Any, logs: Json, **_named: Any) -> None:
        if "loss" in logs:
            self._journal.add_step(
                {
                    ours: float(logs[theirs])
                    for theirs, ours in METRIC_NAMES.items()
                    if theirs in logs
                }
            )

    def on_save(self, _args: Any, state: Any, _control: Any, **_named: Any) -> None:
        self._journal.keep(self._journal.drafts / f"checkpoint-{state.global_step}")
