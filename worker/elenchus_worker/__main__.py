"""Serves the process that started it, over standard input and output."""

from collections.abc import Mapping

from .server import Operation, serve_stdio


def _operations() -> Mapping[str, Operation]:
    from .operations import Operations

    return Operations().by_name()


if __name__ == "__main__":
    serve_stdio(_operations)
