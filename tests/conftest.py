import signal

import pytest

from benchmarks.measure import Meter

pytest.register_assert_rewrite("support")
# A run in the background ignores SIGINT, and so would the processes that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def meter(tmp_path_factory):
    """Runs a command and tells its peak memory."""
    return Meter(tmp_path_factory.mktemp("meter"), time_limit=240)


@pytest.fixture(scope="module", params=["normal", "stress"])
def gc_mode(request):
    """Runs a file's tests again with Python modules that collect at every opportunity."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCHEMEOPT_CHECK", "1")
        patch.setenv("SCHEMEOPT_GC_STRESS", str(int(request.param == "stress")))
        yield request.param
