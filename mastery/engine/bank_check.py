"""The bank check: ways to pass a gate without knowing the material, and each gate's real odds."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
from mastery.engine import markup, odds, presentation
from mastery.engine.gate_rule import STANDARD, Rule
from mastery.engine.giveaways import SEED, hints_with_the_key
from mastery.engine.questions import DIMENSIONS, Choice, Question

GUESSER_LIMIT = Fraction(1, 10_000)
KNOWS = Fraction(9, 10)
BY_LUCK = 0.05
"""A habit is reported when luck alone would show it in fewer banks than this."""
PLACES = 5
_NAMES = {
    "recall": gettext_noop("recall"),
    "connections": gettext_noop("connections"),
    "application": gettext_noop("application"),
    "transfer": gettext_noop("transfer"),
}


@dataclass(frozen=True)
class Item:
    id: int
    label: str
    question: Question
    dimension: str
    pool: str
    tagged: bool = True
    dealt: bool = False
    """The site put it in its pool, and no author did."""


@dataclass(frozen=True)
class Bank:
    """One module's questions, without the cancelled ones."""

    title: str
    sittings: int
    items: Sequence[Item]
    rule: Rule = STANDARD
    has_exam: bool = True


@dataclass(frozen=True)
class Finding:
    rule: str
    where: str
    text: str
    serious: bool = True
    """A bank with a serious finding fails the check. The others are advice."""
    question: int | None = None
    example: int | None = None
    """For a habit of the whole bank, a question that has it."""


@dataclass(frozen=True)
class Gate:
    module: str
    items: dict[str, int]
    sittings: int
    """How many sittings its questions can fill. The chances are of passing in any of them."""
    guesser: float
    picks_longest: float
    knows_90: float
    by_dimension: bool = True
    """False where the keys of `items` stand for parts that say nothing of what is tested."""

    @property
    def size(self) -> int:
        return sum(self.items.values())

    @property
    def percents(self) -> list[str]:
        return [percent(chance) for chance in (self.guesser, self.picks_longest, self.knows_90)]


@dataclass(frozen=True)
class Report:
    gates: list[Gate]
    findings: list[Finding]

    @property
    def passes(self) -> bool:
        return not any(finding.serious for finding in self.findings)


def check(banks: Sequence[Bank], repaired: Mapping[str, bool]) -> Report:
    """`repaired` says of each misconception's slug whether a lesson paragraph repairs it."""
    gates = [gate_odds(bank) for bank in banks]
    findings: list[Finding] = []
    for bank, gate in zip(banks, gates, strict=True):
        findings += [*_supply(bank, gate), *_habits(bank), *_places(bank)]
        findings += [*_repeats(bank), *_tags(bank, repaired)]
        findings += [found for item in bank.items for found in _giveaways(item)]
    return Report(gates, sorted(findings, key=lambda finding: not finding.serious))


def percent(chance: float) -> str:
    """Small chances keep two figures, and a large one is never rounded up to certainty."""
    if 0 < chance < 0.01:
        return f"{float(f'{chance * 100:.2g}'):.12f}".rstrip("0") + "%"
    if 0.999 < chance < 1:
        return _("over %(chance)s") % {"chance": "99.9%"}
    return f"{chance:.1%}".replace(".0%", "%")


def gate_odds(bank: Bank) -> Gate:
    items, rule = [each for each in bank.items if each.pool == "gate"], bank.rule

    def pools(chance: Callable[[Question], Fraction]) -> list[list[odds.Chance]]:
        return [
            odds.supply(
                [chance(each.question) for each in part if not each.question.variables],
                [chance(each.question) for each in part if each.question.variables],
                bank.sittings,
                rule,
            )
            for part in rule.parts(items, lambda item: item.dimension)
        ]

    def passing(chance: Callable[[Question], Fraction]) -> float:
        return float(odds.pass_chance(pools(chance), bank.sittings, rule))

    return Gate(
        module=bank.title,
        items={name: sum(each.dimension == name for each in items) for name in DIMENSIONS},
        sittings=odds.sittings_supplied(pools(presentation.guess_chance), bank.sittings, rule),
        guesser=passing(presentation.guess_chance),
        picks_longest=passing(_longest_wins),
        knows_90=passing(lambda question: KNOWS),
        by_dimension=not rule.overall and all(each.tagged for each in items),
    )


def untagged_advice(count: int) -> str:
    return _(
        "Questions that do not say whether they test recall, connections, application or "
        "transfer: %(count)d. The gate works without that."
    ) % {"count": count}


def _shortage(bank: Bank, gate: Gate) -> Finding:
    """Only advice where the site dealt the gate as many whole sittings as the bank could fill."""
    wanted = bank.rule.part_size * bank.sittings
    lacking = {name: wanted - n for name, n in gate.items.items() if n < wanted}
    short = str(wanted - gate.size if bank.rule.overall else sum(lacking.values()))
    if gate.by_dimension and gate.size:
        short = ", ".join(
            _("%(count)s in %(dimension)s") % {"count": n, "dimension": _(_NAMES[name])}
            for name, n in lacking.items()
        )
    text = _(
        "Its gate has questions for %(enough)s of its %(sittings)s sittings. "
        "Add gate questions: %(short)s."
    ) % {"enough": gate.sittings, "sittings": bank.sittings, "short": short}
    is_dealt = any(each.dealt for each in bank.items if each.pool == "gate")
    return Finding("too_few_items", bank.title, text, serious=not (is_dealt and gate.sittings))


def _supply(bank: Bank, gate: Gate) -> Iterator[Finding]:
    if gate.sittings < bank.sittings:
        yield _shortage(bank, gate)
    if gate.guesser >= GUESSER_LIMIT:
        text = _(
            "A blind guesser passes its gate %(chance)s of the time. "
            "Use more options, fewer true-or-false questions, or typed answers."
        )
        # A teacher who set another rule was shown its odds, and chose them.
        text %= {"chance": percent(gate.guesser)}
        yield Finding("guessable", bank.title, text, serious=bank.rule == STANDARD)
    empty = {"practice": _("It has no practice questions."), "exam": _("It has no exam questions.")}
    for pool, text in empty.items():
        if (pool != "exam" or bank.has_exam) and not any(e.pool == pool for e in bank.items):
            yield Finding("empty_pool", bank.title, text, serious=False)


def _single(question: Question) -> Choice | None:
    body = question.body
    return body if isinstance(body, Choice) and body.type == "single" else None


def _longest_wins(question: Question, sign: int = 1) -> Fraction:
    """For someone who picks the longest option where there is one to pick, and else guesses."""
    if not (body := _single(question)):
        return presentation.guess_chance(question)
    lengths = [sign * len(markup.plain(option.text)) for option in body.options]
    longest = [each for each, n in zip(body.options, lengths, strict=True) if n == max(lengths)]
    return Fraction(sum(option.right for option in longest), len(longest))


def _shortest_wins(question: Question) -> Fraction:
    return _longest_wins(question, -1)


def _last_wins(question: Question) -> Fraction:
    body = _single(question)
    return Fraction(bool(body and body.options[-1].right))


def _place_wins(question: Question, place: int) -> Fraction:
    body = _single(question)
    return Fraction(bool(body and place < len(body.options) and body.options[place].right))


def _places(bank: Bank) -> Iterator[Finding]:
    """Where options keep their order, a learner can see a favourite place for the key."""
    fixed = [i.question for i in bank.items if (body := _single(i.question)) and body.in_order]
    chances = [float(presentation.guess_chance(question)) for question in fixed]
    counts = [int(sum(_place_wins(each, place) for each in fixed)) for place in range(PLACES)]
    # The likeliest of several places is tested, so it must be that much less likely.
    if fixed and _at_least(max(counts), chances) < BY_LUCK / PLACES:
        text = _(
            "The key is option %(place)s in %(count)s of the %(total)s questions whose options "
            "are not shuffled. Vary its place, or let them be shuffled."
        )
        found = {"place": counts.index(max(counts)) + 1, "count": max(counts), "total": len(fixed)}
        keyed = (i for i in bank.items if _place_wins(i.question, found["place"] - 1))
        example = next(item.id for item in keyed if item.question in fixed)
        yield Finding("key_has_a_place", bank.title, text % found, example=example)


def _habits(bank: Bank) -> Iterator[Finding]:
    singles = [item.question for item in bank.items if _single(item.question)]
    chances = [float(presentation.guess_chance(question)) for question in singles]
    even_out = _("Shuffling cannot hide that: even out the lengths.")
    vary = _("Only shuffling hides that, and not on paper or after an export.")
    habits: dict[str, tuple[Callable[[Question], Fraction], str, str]] = {
        "longest": (_longest_wins, _("the longest option"), even_out),
        "shortest": (_shortest_wins, _("the shortest option"), even_out),
        "last": (_last_wins, _("the last option"), vary),
    }
    for habit, (wins, option, remedy) in habits.items():
        count = int(sum(map(wins, singles)))
        if count and _at_least(count, chances) < BY_LUCK:
            text = _(
                "The key is %(option)s in %(count)s of %(total)s single-choice questions, "
                "where chance would give %(luck).0f."
            ) % {"option": option, "count": count, "total": len(singles), "luck": sum(chances)}
            items = (item for item in bank.items if _single(item.question))
            example = max(items, key=lambda item: wins(item.question)).id
            yield Finding(f"key_is_{habit}", bank.title, f"{text} {remedy}", example=example)


def _at_least(count: int, chances: Sequence[float]) -> float:
    """The chance of this many successes or more, in independent trials."""
    spread = [1.0]
    for p in chances:
        spread = [a * (1 - p) + b * p for a, b in zip([*spread, 0], [0, *spread], strict=True)]
    return sum(spread[count:])


def _giveaways(item: Item) -> Iterator[Finding]:
    for fault in hints_with_the_key(item.question):
        yield Finding("hint_gives_key", item.label, fault, question=item.id)


def _repeats(bank: Bank) -> Iterator[Finding]:
    def visible_text(item: Item) -> tuple[str, ...]:
        served = presentation.serve(item.question, SEED)
        return (served.stem, *served.prompts, *(option.text for option in served.options))

    faces = [visible_text(item) for item in bank.items]
    counts = Counter(faces)
    for item, shown in zip(bank.items, faces, strict=True):
        if item.pool == "gate" and counts[shown] > 1:
            text = _("Another question reads the same, so this one may have been seen. Cancel one.")
            yield Finding("repeated", item.label, text, question=item.id)


def _tags(bank: Bank, repaired: Mapping[str, bool]) -> Iterator[Finding]:
    questions = [item.question for item in bank.items]
    if untagged := sum(not item.tagged for item in bank.items):
        yield Finding("untagged", bank.title, untagged_advice(untagged), serious=False)
    bare = sum(
        not each.misconception and any(not o.misconception for o in each.wrong_options())
        for each in questions
    )
    named = {slug for question in questions for slug in question.misconceptions()}
    loose = ", ".join(sorted(slug for slug in named if not repaired.get(slug)))
    advice = [
        (
            "no_misconception",
            bare,
            _("Questions with a wrong option that names no misconception: %s."),
        ),
        ("no_repair", loose, _("No lesson paragraph repairs these misconceptions: %s.")),
    ]
    for rule, found, text in advice:
        if found:
            yield Finding(rule, bank.title, text % found, serious=False)
