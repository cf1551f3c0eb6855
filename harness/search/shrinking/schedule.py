"""Orders the passes: those that gain most for a call come first, and long shots only when stuck."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from harness.search.shrinking import deleting, joint, lowering, rearranging, refilling
from harness.search.shrinking.guesses import parameters
from harness.search.shrinking.search import Move, Search

Pass = Callable[[Search], None]

_MAX_POLISHING_CALLS = 1000  # since the input last lost an item


def _sweep(moves: Callable[[Search], Iterator[Move]], patience: int) -> Pass:
    return lambda search: search.sweep(moves, patience)


def _guessing(moves: Callable[[int, Search], Iterator[Move]], breadth: int, patience: int) -> Pass:
    def run(search: Search) -> None:
        if parameters(search, search.table):
            search.sweep(partial(moves, breadth), patience)

    return run


# Each stage runs whole. A gain in it leads back to the first; a stage with none leads to the next.
_STAGES: tuple[tuple[Pass, ...], ...] = (
    (
        deleting.delete,
        _guessing(deleting.guessed_deletions, 2, 40),
        _sweep(partial(lowering.squeezes, 0), 40),
        lowering.clear,
    ),
    (
        _sweep(deleting.contractions, 40),
        _sweep(deleting.double_deletions, 80),
        _sweep(deleting.merges, 40),
        _guessing(lowering.squeezes, 4, 50),
        _guessing(joint.guessed_clearings, 3, 80),
    ),
    (
        _sweep(lowering.shifts, 60),
        lowering.singles,
        _sweep(joint.pairs, 60),
        _sweep(rearranging.substitutions, 40),
    ),
    (_sweep(joint.transfers, 60), _sweep(rearranging.reorderings, 60)),
    (_guessing(deleting.guessed_deletions, 16, 150),),
    (_guessing(joint.guessed_clearings, 12, 150),),
    (_sweep(lowering.leaps, 100), _sweep(joint.triples, 60)),
    (refilling.refill,),
)


def run_passes(search: Search) -> None:
    stage = shortened_at = 0
    while stage < len(_STAGES) and search.calls - shortened_at < _MAX_POLISHING_CALLS:
        before = search.size
        for run in _STAGES[stage]:
            run(search)
        if search.size.items < before.items:
            shortened_at = search.calls
        stage = 0 if search.size < before else stage + 1
