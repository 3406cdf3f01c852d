"""OATutor's content pool. Each step is a question, and its pathway is the hint ladder."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any

from handrail.files import parse_json
from handrail.i18n import gettext as _
from mastery.engine import quantities
from mastery.engine.formulas import show
from mastery.engine.questions import Body, Number, Numeric, Option, Question, Short
from mastery.formats import richtext
from mastery.formats.entries import Entry, ParsedBank, choice

STEP = re.compile(r"(?:(.*)/)?steps/([^/]+)/\2\.json")


def read_bundle(text: str, name: str, files: richtext.Files = richtext.no_files) -> ParsedBank:
    """One JSON file, with the pool's `files` by path and its `skillModel`; or a lone step."""
    bundle = parse_json(text)
    if isinstance(bundle, dict) and "stepAnswer" in bundle:
        bundle = {"files": {"steps/step/step.json": bundle}}
    if not isinstance(bundle, dict) or not isinstance(bundle.get("files"), dict):
        raise ValueError(_("It is JSON, but not an OATutor lesson with its files."))
    return read_pool(bundle["files"], bundle.get("skillModel", {}), name, files)


def read_pool(
    pool: Mapping[str, Any], skills: Mapping[str, Any], name: str, files: richtext.Files
) -> ParsedBank:
    parsed = ParsedBank("OATutor")
    for path, step in pool.items():
        if not (found := STEP.fullmatch(path)):
            continue
        folder, key = found[1] or "", found[2]
        with parsed.entry(_("%(file)s, step %(step)s") % {"file": name, "step": key}, key) as entry:
            problem = pool.get(f"{folder}/{posixpath.basename(folder)}.json", {})
            hints = pool.get(f"{folder}/steps/{key}/tutoring/{key}DefaultPathway.json", [])
            entry.category = problem.get("lesson", "")
            entry.tags.concept = "".join(skills.get(key, [])[:1]).replace("_", " ").capitalize()
            entry.question = _Step(folder, entry, files).question(problem, step, hints)
    return parsed


class _Step:
    def __init__(self, folder: str, entry: Entry, files: richtext.Files) -> None:
        self.folder, self.entry, self.files = folder, entry, files

    def question(self, problem: Any, step: Any, hints: Any) -> Question:
        if step.get("variabilization") or problem.get("variabilization"):
            raise ValueError(_("It uses OATutor's variabilization, which is not read."))
        parts = (problem.get("body"), step.get("stepTitle"), step.get("stepBody"))
        credit = "; ".join(filter(None, (problem.get("oer"), problem.get("license"))))
        return Question(
            stem="\n\n".join(self.rich(part) for part in dict.fromkeys(parts) if part),
            body=self.body(step),
            hints=tuple(filter(None, (self.rich(hint.get("text", "")) for hint in hints))),
            explanation=richtext.from_text(f"Source: {credit}") if credit else "",
        )

    def rich(self, text: str) -> str:
        # A line break is written \n, but inside maths that begins \neq.
        pieces = re.split(r"(?s)(\$\$.+?\$\$)", str(text))
        pieces[::2] = [piece.replace("\\n", "\n") for piece in pieces[::2]]
        pieces = re.split("##(.+?)##", "".join(pieces))
        pieces[::2] = map(richtext.from_text, pieces[::2])
        pieces[1::2] = [richtext.image(name, "", self.entry, self.figure) for name in pieces[1::2]]
        return "\n\n".join(filter(None, pieces))

    def figure(self, name: str) -> bytes | None:
        beside = f"figures/{posixpath.basename(self.folder)}/{name}"
        return self.files(f"{self.folder}/figures/{name}") or self.files(beside)

    def body(self, step: Any) -> Body:
        keys = [str(key).strip() for key in step["stepAnswer"]]
        if step["problemType"] == "MultipleChoice":
            texts = [str(text).strip() for text in step["choices"]]
            return choice([Option(text=self.rich(t), right=t in keys) for t in texts], self.entry)
        if step["problemType"] != "TextBox":
            raise ValueError(
                _("OATutor's %(type)s has no counterpart here.") % {"type": step["problemType"]}
            )
        keys = [key.replace("$$", "") for key in keys]
        if step.get("answerType") != "arithmetic":
            return Short(options=tuple(Option(text=key, right=True) for key in keys))
        return Numeric(options=tuple(map(_number, keys)))


def _number(key: str) -> Number:
    quantity = quantities.read_quantity(re.sub(r"\\frac\{(-?\d+)\}\{(\d+)\}", r"\1/\2", key))
    if quantity is None or quantity[1] or "," in key:
        raise ValueError(_("Its answer is an expression, and here only numbers are compared."))
    return Number(value=show(quantity[0]))
