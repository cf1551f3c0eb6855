"""Problems that have no config of ours, each read into the same `Problem`."""
