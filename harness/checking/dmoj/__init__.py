"""Stands in for the `dmoj` package, for checkers and graders that were written for that judge.

These modules run in the sandbox, beside the author's file, on the standard library alone.
"""
