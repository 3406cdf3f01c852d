"""The jobs that a file names, beside the roles that a rota has."""

import re
from collections.abc import Collection, Mapping

from handrail.files import BadValue, split_list
from handrail.i18n import gettext as _
from rota.formats.skills import COMMON, skill_key

SYNONYMS = (
    {"cook", "chef", "kitchen", "boh"},
    {"server", "waiter", "waitress", "waitstaff", "floor", "foh"},
    {"bartender", "barman", "barmaid", "bar"},
    {"nurse", "rn", "rgn"},
    {"healthcareassistant", "hca", "hcsw", "supportworker"},
    {"nurseincharge", "chargenurse", "sister"},
)
SLASH = re.compile(r"(?<=[^\W\d]{2}) ?/ ?(?=[^\W\d]{2})| / (?=\D)")
AND = re.compile(r"(?i) ?[&+] ?| and ")


def read_answers(text: str, example: str) -> dict[str, str]:
    """The manager's lines of `what the file says = what it means`."""
    pairs = [line.rpartition("=") for line in text.splitlines() if line.strip()]
    if not all(code.strip() for code, _sign, _means in pairs):
        raise BadValue(_("Write each line like %(example)s.") % {"example": example})
    return {code.strip(): means.strip() for code, _sign, means in pairs if means.strip()}


class Jobs:
    """A job that may be a role under another name is asked: it would leave that role unstaffed."""

    def __init__(
        self, roles: Collection[str], skills: Collection[str], answers: Mapping[str, str]
    ) -> None:
        self._roles = roles
        self._answers = {skill_key(job): means for job, means in answers.items()}
        self._known = {skill_key(each): each for each in (*answers.values(), *skills, *roles)}
        self.unknown: dict[str, str] = {}
        """Each such job, as first written, with the role that it may be."""

    def read(self, cell: str) -> list[str]:
        jobs = (self.named(job) for item in split_list(cell) for job in self._parts(item))
        return list(dict.fromkeys(jobs))

    def named(self, job: str) -> str:
        job = self._answers.get(skill_key(job), job)
        if (key := skill_key(job)) in self._known:
            return self._known[key]
        if key not in map(skill_key, self.unknown) and (role := self._likely_role(job)):
            self.unknown[job] = role
        return job

    def question(self) -> list[str]:
        text = _(
            'Is "%(job)s" this rota\'s %(role)s? If so, give the line "%(job)s = %(role)s". If it '
            'is a job of its own, give "%(job)s = %(job)s".'
        )
        return [text % {"job": job, "role": role} for job, role in self.unknown.items()][:40]

    def _parts(self, item: str) -> list[str]:
        """Two for "Server / Bar" and "Cook & server". One for "Band 5/6" and "Health & Safety"."""
        if skill_key(item) in self._known or skill_key(item) in self._answers:
            return [item]
        if len(parts := SLASH.split(item)) > 1:
            return [job for part in parts for job in self._parts(part)]
        parts = [*filter(None, AND.split(item))]
        jobs = {*self._known, *self._answers, *map(skill_key, COMMON)}.union(*SYNONYMS)
        return [item] if jobs.isdisjoint(map(skill_key, parts)) else parts

    def _likely_role(self, job: str) -> str:
        key, words = skill_key(job), set(re.findall(r"\w+", job.casefold()))
        scores = {}
        for role in self._roles:
            own = skill_key(role)
            names = {own}.union(*(each for each in SYNONYMS if own in each))
            initials = "".join(word[0] for word in role.casefold().split())
            longer = len(key) > 2 and own.startswith(key) and not key[-1].isdigit()
            short = longer or (len(key) > 1 and key == initials)
            scores[role] = (key.removesuffix("s") in names, short, bool(words & names))
        best = max(scores, key=scores.__getitem__, default="")
        return best if best and any(scores[best]) else ""
