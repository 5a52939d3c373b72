"""The rules of a race, as pure functions. Time and randomness come in as arguments.

`decide` turns a command into events, `deadlines` gives the events that nobody asks for, `evolve` folds
events into the state, and `sight` says who may see which cards.
"""
