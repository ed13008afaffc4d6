from zlib import crc32

import pytest

from symevidence.balls import budget


def pytest_addoption(parser):
    parser.addoption("--share", type=int, default=9, help="Run one in this many conformance combinations.")


@pytest.fixture(autouse=True)
def no_bits_left_over(monkeypatch):
    """A test that calls a ball routine directly must not inherit the spare bits of an earlier evaluation."""
    monkeypatch.setattr(budget, "spare_bits", 0)


@pytest.fixture
def share(request):
    """Whether a combination, given by its numbers and a name, is in the share that is run."""
    step = request.config.getoption("--share")
    return lambda index, offset, name: (index + offset + crc32(name.encode())) % step == 0
