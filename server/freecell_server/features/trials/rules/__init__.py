"""The rules of a time trial, as pure functions. Time and randomness come in as arguments.

A trial's own log is small: its settings, its window and its organisers' acts (`decide`, `state`). What a
player has done is one record of its own (`entries`), since a trial may have tens of thousands of players.
"""
