"""One folder for each feature. Each has a FEATURE, which app.py lists."""
