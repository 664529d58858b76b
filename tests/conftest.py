import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder that holds ut-interaction/ and musk1/."""
    if "DYADFLOW_DATA" not in os.environ:
        pytest.skip("set DYADFLOW_DATA to a folder that holds ut-interaction/ and musk1/")
    return Path(os.environ["DYADFLOW_DATA"]).resolve()
