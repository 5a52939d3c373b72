"""Whole screens. Each is a `Page`."""
