"""Turns measurements and outputs into rulings: comparisons, limits, other tools' protocols."""
