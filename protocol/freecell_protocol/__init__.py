"""What the server and its clients agree on: the game, the messages and their encoding.

docs/compatibility.md lists the modules that are public.
"""
