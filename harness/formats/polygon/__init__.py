"""Reads the packages that Polygon writes."""
