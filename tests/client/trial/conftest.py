import uuid

import pytest


@pytest.fixture
def store_options(tmp_path):
    """The commands cannot tell the stores apart, so one is enough."""
    return {"redis_url": None, "data_dir": tmp_path / "data", "prefix": f"test-{uuid.uuid4().hex[:12]}:"}
