"""Baselines and verdicts."""
