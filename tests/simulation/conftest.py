"""Spares the collection after each seed from walking all that was imported."""

import gc

import pytest


@pytest.fixture(autouse=True, scope="module")
def frozen_heap():
    gc.freeze()
    yield
    gc.unfreeze()
