"""Hosts logs on a store: it commits to them, follows them and does their due work.

It knows nothing of races. A `Machine` brings the rules.
"""
