"""Results, and all that is worked out from them: histories, best times, rivalries and ratings.

A result joins one ordered log in the commit that ends its race, so it is there exactly once, and so does
an organiser's ruling on it. Everything else folds that log, with its cursor in the same commit, and can be
rebuilt from it.
"""

from .entries import JOB, LOG, Result, decode_entry, record, record_ruling, topic
from .fold import Fold
from .pages import Pages

__all__ = ["JOB", "LOG", "Fold", "Pages", "Result", "decode_entry", "record", "record_ruling", "topic"]
