"""The gate's four parts by topic, for a bank that does not say what each question tests."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise, product

from handrail.i18n import gettext as _
from mastery.engine.labels import Labels, topic
from mastery.engine.questions import DIMENSIONS, Dimension

MAX_NAMED = 3
MAX_NAME_LENGTH = 40


def parts(topics: Sequence[str], smallest: int) -> list[Dimension]:
    """The part for each question, given each one's topic.

    The topics stay in the bank's order and are cut into four runs of about one size. A cut moves
    to where a topic ends, unless that leaves a part with fewer than `smallest` questions.
    """
    sizes = Counter(topics)
    rank = {name: place for place, name in enumerate(sizes)}
    order = sorted(range(len(topics)), key=lambda place: rank[topics[place]])
    found: dict[int, Dimension] = {}
    for part, (start, end) in zip(DIMENSIONS, pairwise(_cuts(sizes, smallest)), strict=True):
        found |= dict.fromkeys(order[start:end], part)
    return [found[place] for place in range(len(topics))]


def _cuts(sizes: Mapping[str, int], smallest: int) -> tuple[int, ...]:
    ends, count = [0, *accumulate(sizes.values())], len(DIMENSIONS)
    total = ends[-1]
    smallest = min(total // count, max(smallest, total // (2 * count)))
    even = [-(-total * place // count) for place in range(1, count)]
    near = [
        (cut, max(e for e in ends if e <= cut), min(e for e in ends if e >= cut)) for cut in even
    ]

    def cost(cuts: tuple[int, ...]) -> tuple[bool, int, int]:
        lengths = [end - start for start, end in pairwise(cuts)]
        return min(lengths) < smallest, sum(cut not in ends for cut in cuts), max(lengths)

    return min(((0, *cuts, total) for cuts in product(*near)), key=cost)


def names(questions: Iterable[tuple[str, str]]) -> Labels | None:
    """Each part by its topics, from each gate question's part and topic ("" if it has none).

    None unless the parts do divide the topics: four runs split at most three of them.
    """
    pairs = list(dict.fromkeys(questions))
    distinct = {name for _part, name in pairs}
    held = {part: [n for p, n in pairs if p == part] for part in DIMENSIONS}
    if len(distinct) < 2 or len(pairs) >= len(distinct) + len(DIMENSIONS) or not all(held.values()):
        return None
    plain = {part: _name(each) for part, each in held.items()}
    totals, seen = Counter(plain.values()), Counter[str]()
    found = {}
    for part, name in plain.items():
        seen[name] += 1
        found[part] = f"{name} ({seen[name]})" if totals[name] > 1 else name
    return found


def _name(topics: Sequence[str]) -> str:
    shown = [topic(each) or _("Other questions") for each in topics]
    shown = [e if len(e) <= MAX_NAME_LENGTH else e[: MAX_NAME_LENGTH - 1] + "…" for e in shown]
    if len(shown) <= MAX_NAMED:
        return " + ".join(shown)
    return _("%(topic)s + %(count)d more topics") % {"topic": shown[0], "count": len(shown) - 1}
