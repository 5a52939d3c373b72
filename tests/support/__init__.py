"""Real programs and processes for the tests to run against."""
