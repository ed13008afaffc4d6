from zlib import crc32

import pytest


def pytest_addoption(parser):
    parser.addoption("--share", type=int, default=9, help="Run one in this many conformance combinations.")


@pytest.fixture
def share(request):
    """Whether a combination, given by its numbers and a name, is in the share that is run."""
    step = request.config.getoption("--share")
    return lambda index, offset, name: (index + offset + crc32(name.encode())) % step == 0
