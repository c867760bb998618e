import pytest

from benchmarks.measure import Meter

pytest.register_assert_rewrite("support")


@pytest.fixture(scope="session")
def meter(tmp_path_factory):
    """Runs a command and tells its peak memory."""
    return Meter(tmp_path_factory.mktemp("meter"), time_limit=240)
