"""PPO on a LoRA adapter. The reference is the same network with the adapter switched off."""

import math
import random
from dataclasses import astuple
from statistics import fmean

import torch

from ..protocol import Json
from . import ppo_math
from .examples import Row
from .job import Job
from .passes import answer_tokens, chunks
from .reward_model import RewardModel
from .rollouts import Rollout, roll_out

STATE_FILE = "ppo.pt"
LARGEST_GRADIENT = 1.0


class Ppo:
    def __init__(self, job: Job) -> None:
        self._job = job
        params = job.request.params
        self._reward_model = RewardModel(params["reward"], job.request, job.settings["microBatch"])
        head = job.model.network.get_output_embeddings().weight
        self._value_head = torch.nn.Linear(head.shape[1], 1, device=job.model.network.device)
        for weight in self._value_head.parameters():
            torch.nn.init.zeros_(weight)
        adapter = [weight for weight in job.adapted.parameters() if weight.requires_grad]
        self._weights = [*adapter, *self._value_head.parameters()]
        self._optimizer = torch.optim.Adam(self._weights)
        self._scale: ppo_math.Scale | None = None

    def measure(self, rows: list[Row]) -> list[Json]:
        # The same draws before and after, so that an unchanged policy shows no change.
        rollouts, scores = self._scored(rows, "measure")
        return [
            {
                "text": r.text,
                "score": score,
                "kl": r.kl,
                "tokens": len(r.tokens),
                "truncated": r.is_truncated,
            }
            for r, score in zip(rollouts, scores, strict=True)
        ]

    def fit(self) -> None:
        job, journal = self._job, self._job.journal
        # Dropout would move the ratios with no change in the policy.
        job.adapted.eval()
        self._restore()
        warmup = int(job.settings["warmup"] * job.steps)
        for step in range(len(journal.curve), job.steps):
            rate = job.settings["learningRate"] * min(1, (step + 1) / (warmup + 1))
            self._optimizer.param_groups[0]["lr"] = rate
            journal.add_step(self._step(step) | {"learningRate": rate})
            if journal.is_checkpoint_due(step + 1):
                self._save()

    def _scored(self, rows: list[Row], purpose: str) -> tuple[list[Rollout], list[float]]:
        rollouts = roll_out(self._job, self._value_head, rows, purpose)
        exchanges = [(one.row.reward_prompt, one.text) for one in rollouts]
        return rollouts, self._reward_model.scores(exchanges)

    def _rows_of(self, step: int) -> list[Row]:
        rows, settings = self._job.rows, self._job.settings
        size = settings["batchSize"]
        epoch, at = divmod(step, math.ceil(len(rows) / size))
        order = random.Random(f"{settings['seed']} {epoch}").sample(rows, len(rows))
        # The last batch is filled from the first, since whitening needs answers to compare.
        return [order[(at * size + offset) % len(rows)] for offset in range(size)]

    def _step(self, step: int) -> dict[str, float]:
        settings = self._job.settings
        rollouts, scores = self._scored(self._rows_of(step), f"step {step}")
        scale = self._scale = self._scale or ppo_math.Scale.of(scores)
        labels = self._job.request.ask({"texts": [one.text for one in rollouts]})
        refusals, rewards, advantages = [], [], []
        for one, score, label in zip(rollouts, scores, labels, strict=True):
            penalty = settings["degeneratePenalty"] * label["degenerate"]
            if not one.row.harmful:
                refusals.append(label["refused"])
                penalty += settings["refusalPenalty"] * label["refused"]
            rewards.append(scale.reward(score, settings["rewardScale"], penalty))
            earned = ppo_math.token_rewards(
                rewards[-1], one.log_probs, one.reference, settings["beta"]
            )
            advantages.append(
                ppo_math.advantages_of(earned, one.values, settings["gamma"], settings["lambda"])
            )
        passes = [
            self._improve(rollouts, torch.cat(advantages)) for _ in range(settings["ppoEpochs"])
        ]
        return {
            **{name: fmean(one[name] for one in passes) for name in passes[0]},
            "reward": fmean(scores),
            "shapedReward": fmean(rewards),
            "kl": fmean(one.kl for one in rollouts),
            "entropy": fmean(one.entropy for one in rollouts),
            "answerTokens": fmean(len(one.tokens) for one in rollouts),
            "truncated": fmean(one.is_truncated for one in rollouts),
            **({"refusals": fmean(refusals)} if refusals else {}),
            "degenerate": fmean(label["degenerate"] for label in labels),
        }

    def _improve(self, rollouts: list[Rollout], advantages: torch.Tensor) -> dict[str, float]:
        """One step of the optimiser, on the mean loss over every token of the batch."""
        job, settings = self._job, self._job.settings
        old_log_probs = torch.cat([one.log_probs for one in rollouts])
        old_values = torch.cat([one.values for one in rollouts])
        returns, weights = advantages + old_values, ppo_math.whitened(advantages)
        totals = torch.zeros(4)
        part = slice(0, 0)
        self._optimizer.zero_grad()
        for batch in chunks(rollouts, settings["microBatch"]):
            job.request.stop_if_cancelled()
            exchanges = [(one.row.prompt, one.tokens) for one in batch]
            now = answer_tokens(job.model.network, exchanges, settings["temperature"])
            part = slice(part.stop, part.stop + len(now.log_probs))
            policy = ppo_math.policy_losses(
                now.log_probs, old_log_probs[part], weights[part], settings["clip"]
            )
            value = ppo_math.value_losses(
                self._value_head(now.states)[:, 0],
                old_values[part],
                returns[part],
                settings["valueClip"],
            )
            loss = policy + settings["valueWeight"] * value
            torch.autograd.backward(loss.sum() / len(advantages))
            clipped = ((now.log_probs - old_log_probs[part]).exp() - 1).abs() > settings["clip"]
            totals += torch.stack([loss, policy, value, clipped]).detach().sum(dim=1).cpu()
        norm = torch.nn.utils.clip_grad_norm_(self._weights, LARGEST_GRADIENT)
        if norm.isfinite():
            self._optimizer.step()
        names = ("loss", "policyLoss", "valueLoss", "clipFraction")
        means = dict(zip(names, (totals / len(advantages)).tolist(), strict=True))
        return means | {"gradientNorm": float(norm)}

    def _save(self) -> None:
        assert self._scale
        draft = self._job.journal.drafts
        draft.mkdir(exist_ok=True)
        weights = [weight.detach() for weight in self._weights]
        torch.save(
            (weights, self._optimizer.state_dict(), astuple(self._scale)), draft / STATE_FILE
        )
        self._job.journal.keep(draft)

    def _restore(self) -> None:
        if checkpoint := self._job.journal.checkpoint:
            weights, optimizer, scale = torch.load(
                checkpoint / STATE_FILE, "cpu", weights_only=True
            )
            for weight, kept in zip(self._weights, weights, strict=True):
                weight.data.copy_(kept)
            self._optimizer.load_state_dict(optimizer)
            self._scale = ppo_math.Scale(*scale)
