import pytest

from support import build_scheme

LOADER = """
(import (only (scheme load) load) (only (scheme process-context) get-environment-variable))
(load (get-environment-variable "LOADED"))
"""


@pytest.fixture(scope="session")
def loader(tmp_path_factory):
    """An executable that loads the file which $LOADED names, and so takes no argument itself."""
    return build_scheme(LOADER, tmp_path_factory.mktemp("loader"))
