"""Keeps logs in memory, commits to the store and does due work. It knows no game and no player."""
