"""Builds a problem's tests, runs solutions on them, scores them and holds them to expectations."""
