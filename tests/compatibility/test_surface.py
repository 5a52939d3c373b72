"""Nothing that a release let programs use has gone or moved."""

import pytest

from tests.compatibility.record import FIXTURES
from tests.compatibility.surface import surface


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("surface-*.txt")), ids=lambda path: path.stem)
async def test_every_name_argument_value_flag_message_route_and_metric_is_still_there(path, tmp_path):
    assert sorted(set(path.read_text().splitlines()) - set(await surface(tmp_path))) == []
