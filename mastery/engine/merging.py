"""A three-way merge of a question: as last imported, as the site has it, and as the file has it."""

from dataclasses import dataclass
from typing import Any, TypeVar

from mastery.engine import identity
from mastery.engine.questions import Body, Choice, Option, Part, Question

T = TypeVar("T")
CONTENT = ("stem", "body", "variables", "hints", "explanation", "misconception")
LABELS = ("name", "category", "dimension", "pool", "concept")


class Version(Part):
    """All that a file can say of a question. A label that it does not give is ""."""

    question: Question
    name: str = ""
    category: str = ""
    dimension: str = ""
    pool: str = ""
    concept: str = ""

    def part(self, name: str) -> Any:
        return getattr(self.question if name in CONTENT else self, name)

    def differences(self, other: "Version") -> list[str]:
        return [name for name in (*CONTENT, *LABELS) if self.part(name) != other.part(name)]


@dataclass(frozen=True)
class Merged:
    version: Version
    clashes: list[str]
    """The parts that both sides changed, in different ways."""


class _Clash(Exception):
    pass


def merge(base: Version | None, site: Version, file: Version, *, overwrite: bool) -> Merged:
    """Each side's changes are kept. In a clash the site's stands, unless `overwrite` is set.

    With no `base`, nothing tells who changed what, so every difference is a clash.
    """
    parts = {name: site.part(name) for name in (*CONTENT, *LABELS)}
    clashes = []
    for name in site.differences(file):
        if name in LABELS and not file.part(name):
            continue
        try:
            parts[name] = _merged_part(name, base, site, file)
        except _Clash:
            clashes.append(name)
            parts[name] = (file if overwrite else site).part(name)
    try:
        question = Question(**{name: parts[name] for name in CONTENT})
    except ValueError:  # Such as one side's formula with the other side's variables.
        question = (file if overwrite else site).question
        clashes = [name for name in site.differences(file) if name in (*CONTENT, *clashes)]
    return Merged(Version(question=question, **{name: parts[name] for name in LABELS}), clashes)


def _merged_part(name: str, base: Version | None, site: Version, file: Version) -> Any:
    if base is None:
        raise _Clash
    if name in LABELS and not base.part(name):
        return file.part(name)  # The earlier file gave none, so the site's was only a default.
    try:
        return _pick(base.part(name), site.part(name), file.part(name))
    except _Clash:
        if name != "body":
            raise
        return _merged_body(base.question, site.question, file.question)


def _pick(base: T, site: T, file: T) -> T:
    if site not in (base, file) and file != base:
        raise _Clash
    return site if file == base else file


def _merged_body(base: Question, site: Question, file: Question) -> Body:
    """Both changed the answers: perhaps one moved the key and the other mended a typo."""
    if base.tagged_like(site).body == site.body:
        carried = identity.successors(site, file)
        return file.tagged_like(site, {a: b for each in carried for a, b in each.items()}).body
    old, ours, theirs = base.body, site.body, file.body
    if not (isinstance(old, Choice) and isinstance(ours, Choice) and isinstance(theirs, Choice)):
        raise _Clash
    sides = [list(old.options), _aligned(base, site, ours), _aligned(base, file, theirs)]
    key = _pick(*([option.right for option in side] for side in sides))
    options = {
        versions[2].text: Option(**_fields(*versions, skip="right"), right=right)
        for *versions, right in zip(*sides, key, strict=True)
    }
    in_order = tuple(options[each.text] for each in theirs.options)
    try:
        return Choice(**_fields(old, ours, theirs, skip="options"), options=in_order)
    except ValueError:
        raise _Clash from None


def _aligned(base: Question, later: Question, body: Choice) -> list[Option]:
    """The later options in the order of the earlier ones, if they are the same options."""
    [earlier], [successor] = identity.option_lists(base), identity.successors(base, later)
    if not len(successor) == len(earlier) == len(body.options):
        raise _Clash
    by_text = {option.text: option for option in body.options}
    return [by_text[successor[text]] for text in earlier]


def _fields(*versions: Part, skip: str) -> dict[str, Any]:
    names = type(versions[0]).model_fields.keys() - {skip}
    return {name: _pick(*(getattr(each, name) for each in versions)) for name in names}
