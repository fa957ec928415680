"""The adapter contract, the runner and the run folder."""
