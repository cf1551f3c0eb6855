"""Reads the problem folders of the DMOJ judge."""
