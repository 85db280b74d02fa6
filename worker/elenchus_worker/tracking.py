"""Logs to Weights & Biases through its official client. It is a process apart, with no PyTorch."""

from typing import Any

from .protocol import Request
from .server import Operation, serve_stdio

# The client would also upload the command line, the git state, the console and the machine's name.
ONLY_WHAT_IS_LOGGED = {
    "console": "off",
    "disable_code": True,
    "disable_git": True,
    "host": "elenchus",
    "program": "elenchus",
    "save_code": False,
    "silent": True,
    "x_disable_machine_info": True,
    "x_disable_meta": True,
    "x_disable_stats": True,
    "x_save_requirements": False,
}


class Tracker:
    def __init__(self) -> None:
        self._run: Any = None
        self._turns: list[dict[str, Any]] = []
        self._axes: set[str] = set()

    def by_name(self) -> dict[str, Operation]:
        return {"start": self.start, "log": self.log, "turns": self.turns, "finish": self.finish}

    def start(self, requests: list[Request]) -> None:
        import wandb

        (request,) = requests
        self._run = wandb.init(**request.params, settings=wandb.Settings(**ONLY_WHAT_IS_LOGGED))
        is_offline = self._run.offline or self._run.disabled
        request.finish({"place": self._run.settings.sync_dir if is_offline else self._run.url})

    def log(self, requests: list[Request]) -> None:
        for request in requests:
            series, step = request.params["series"], request.params["step"]
            if series not in self._axes:
                self._axes.add(series)
                # Debates end in any order, so the client's own step would be the wrong axis.
                self._run.define_metric(f"{series}/*", f"{series}/step", summary="none")
            values = {**request.params["values"], "step": step}
            self._run.log({f"{series}/{name}": value for name, value in values.items()})
            request.finish({})

    def turns(self, requests: list[Request]) -> None:
        for request in requests:
            self._turns += request.params["rows"]
            request.finish({})

    def finish(self, requests: list[Request]) -> None:
        import wandb

        (request,) = requests
        params = request.params
        if self._turns:
            rows = [list(turn.values()) for turn in self._turns]
            self._run.log({"transcripts": wandb.Table(columns=list(self._turns[0]), data=rows)})
        if params.get("name"):
            self._run.name = params["name"]
        self._run.summary.update(params["summary"])
        self._run.finish(exit_code=0 if params["complete"] else 1)
        wandb.teardown()
        request.finish({})


if __name__ == "__main__":
    serve_stdio(Tracker().by_name)
