"""The input description and its constraints: a validator, a writer and a generator in one.

Text becomes a Layout (description) and Rules (syntax, rules). An input is a Table of flat
columns, which the reader and the intake fill, evaluate checks, and the writer spells.

For `random`, system restates the rules as inequalities; intervals, implications and elimination
work out the room for each value; plan orders the steps; and drawing takes them. For `shape=`,
targets finds what can take a shape, and shapes hands those steps to shaped_values or shaped_graphs.
"""

from harness.spec.errors import InvalidInput
from harness.spec.expressions import parse_number
from harness.spec.spec import Spec, Values

__all__ = ["InvalidInput", "Spec", "Values", "parse_number"]
