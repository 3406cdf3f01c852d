"""Telling a save that carries on someone's typing from one that throws text away."""

MAX_REMOVED = 30
WORD_LENGTH = 4


def carries_on(old: str, new: str) -> bool:
    """False if much was deleted or typed over at once, which Undo must be able to bring back."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    removed = len(old) - start - end
    return removed <= min(MAX_REMOVED, max(WORD_LENGTH, len(old) // 2))


def _shared_start(one: str, other: str) -> int:
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
