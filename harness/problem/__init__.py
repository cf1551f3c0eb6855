"""A problem as a frozen value, and how one is read from a YAML config."""
