"""A batch judge and test-data harness for programming contests."""
