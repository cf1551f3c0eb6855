"""A song with long matches and no period. Shapes make the ones that have a period."""

from harness.authoring import Rng


def near_miss(rng: Rng, song: int) -> dict[str, object]:
    """One note, `song` times, but for a slip a third of the way in.

    The key is named after the input's variable, so that `song=max` is the greatest length.
    """
    note, slip = rng.shuffled("abcdefghijklmnopqrstuvwxyz")[:2]
    before = song // 3
    return {"t": 1, "song": [note * before + slip + note * (song - before - 1)]}
