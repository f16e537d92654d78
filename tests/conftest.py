import json
import os
import shlex
from typing import NamedTuple

import pytest

from freemoments.cli.main import run

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already run in parallel


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Run a command line in this process."""

    def call(line):
        status = run(shlex.split(line))
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture
def data(command):
    """Run a command that must succeed, and return its JSON."""

    def call(line):
        outcome = command(f"{line} --format json")
        assert (outcome.status, outcome.err) == (0, "")
        return json.loads(outcome.out)

    return call
