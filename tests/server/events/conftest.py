from tests.server.community.conftest import every_draw_is_deal_1, store_options
from tests.server.trials.conftest import club, site

__all__ = ["club", "every_draw_is_deal_1", "site", "store_options"]
