"""One folder for each feature. Its `feature.py` has a FEATURE, which app.py lists.

Each `__init__.py` imports nothing, so that a worker process can take a pure function without the rest.
"""
