"""Reads the Kattis problem package format, in its legacy and 2025-09 versions."""
