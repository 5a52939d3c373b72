"""The rules of a tournament, as pure functions, in the same form as those of a race.

A format only draws matches, each fed by seeds or by earlier matches. `progress` does the rest for all.
"""
