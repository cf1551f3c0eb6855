"""Frozen values, events and errors that every layer shares."""
