"""The files that people bring and take away: rosters, and results as CSV. All of it is internal."""
