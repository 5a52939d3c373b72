import pytest


@pytest.fixture
def store_options(tmp_path):
    return {"redis_url": None, "data_dir": tmp_path, "prefix": ""}
