"""What the server and its clients agree on: the game, the messages and their encoding.

What a module lists in `__all__` is public. Everything else is internal.
"""
