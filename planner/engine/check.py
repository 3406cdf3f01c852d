"""The plain checker. It searches for nothing, and shares no logic with the solver it judges."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from handrail.i18n import gettext as _
from planner.engine.answers import Fault
from planner.engine.catalogue import RETAKE, Catalogue, Course
from planner.engine.plan import Plan
from planner.engine.rules import (
    Assumed,
    Branch,
    Credits,
    InProgram,
    Prerequisite,
    Requisite,
    Residency,
    Rule,
    Tally,
    Year,
    alternatives,
    describe,
    leaves,
    named_codes,
    some_of,
)

MAX_NAMED = 8
NO_FILLER: Mapping[int, float] = {}


def faults_of_adding(catalogue: Catalogue, plan: Plan, code: str, term: int) -> list[Fault]:
    """Every rule that putting the course in that term would break, with what would unblock it."""
    if code in plan.courses:
        sentence = _("%(code)s is already in term %(when)s.")
        reason = sentence % {"code": code, "when": plan.courses[code]}
        return [Fault("already_planned", reason, _("Move it, if another term is wanted."), (code,))]
    return list(faults_of_course(catalogue, plan.adding({code: term}), code, binding=True))


def violations(catalogue: Catalogue, plan: Plan) -> dict[str, list[Fault]]:
    """The courses of open terms that break a rule, as may happen once a catalogue is edited."""
    codes = (code for code, term in plan.courses.items() if term >= plan.first_open_term)
    found = {code: list(faults_of_course(catalogue, plan, code, NO_FILLER)) for code in codes}
    return {code: faults for code, faults in found.items() if faults}


def distinct_faults(
    catalogue: Catalogue, plan: Plan, codes: Iterable[str]
) -> dict[tuple[object, str], str]:
    """The reasons of these courses' violations, by subject and rule. An overfull term is one."""
    broken = violations(catalogue, plan)
    return {
        (plan.courses[code] if fault.rule == "credit_cap" else code, fault.rule): fault.reason
        for code in codes
        for fault in broken.get(code, ())
    }


def with_requisites(catalogue: Catalogue, plan: Plan, codes: Iterable[str]) -> list[str]:
    """These courses, and the planned ones that their rules name, directly or in turn."""
    found = sorted(set(codes))
    seen = set(found)
    for code in found:
        behind = [c for c in catalogue.named(code) if c in plan.courses and c not in seen]
        seen.update(behind)
        found += behind
    return found


def dependents(catalogue: Catalogue, plan: Plan, code: str) -> list[Fault]:
    """One fault for each planned course that would miss something more without this one."""
    rest = plan.without(code)
    faults = []
    for other, term in sorted(rest.courses.items(), key=lambda item: -item[1]):
        rule = binding_rule(catalogue, plan, other) if term else None
        gap = missing(catalogue, rest, rule, term)
        if gap and gap != missing(catalogue, plan, rule, term):
            sentence = _("%(other)s in term %(term)s depends on %(code)s: it needs %(rule)s.")
            reason = sentence % {"other": other, "term": term, "code": code, "rule": describe(gap)}
            sentence = _("Remove %(other)s first.")
            faults.append(Fault("depended_on", reason, sentence % {"other": other}, (other,)))
    return faults


def all_dependents(catalogue: Catalogue, plan: Plan, code: str) -> list[str]:
    """The courses of open terms that would have to go with this one, directly or in turn."""
    gone = [code]
    for each in gone:
        needing = [fault.courses[0] for fault in dependents(catalogue, plan, each)]
        gone += [c for c in needing if c not in gone and plan.courses[c] in plan.open_terms]
        plan = plan.without(each)
    return gone[1:]


def faults_of_change(catalogue: Catalogue, before: Plan, after: Plan) -> list[Fault]:
    """The faults of each course that was put in or moved, and what the change does to the rest.

    A fault that a course had before, say since the catalogue was edited, blocks nothing.
    """
    faults: list[Fault] = []
    for code, term in after.courses.items():
        if before.courses.get(code) != term:
            found = faults_of_course(catalogue, after, code, binding=True)
            # Credit from elsewhere was earned under other rules.
            faults += (fault for fault in found if term or fault.rule == "exclusion")
        elif term:
            rule = binding_rule(catalogue, after, code)
            gap = missing(catalogue, after, rule, term)
            old_gap = gap and missing(
                catalogue, before, binding_rule(catalogue, before, code), term
            )
            if gap and not set(leaves(gap)) <= set(leaves(old_gap)):
                sentence = _("%(code)s in term %(term)s would be left without %(rule)s.")
                reason = sentence % {"code": code, "term": term, "rule": describe(gap)}
                sentence = _("Move or remove %(code)s first.")
                faults.append(Fault("depended_on", reason, sentence % {"code": code}, (code,)))
    return list(dict.fromkeys(faults))


def binding_rule(catalogue: Catalogue, plan: Plan, code: str) -> Rule | None:
    """The part of a course's rule that can be checked. "A or consent" asks for A."""

    def readable(rule: Rule | None) -> Rule | None:
        if isinstance(rule, Assumed):
            return None if plan.holds(catalogue, rule) is None else rule
        if not isinstance(rule, Branch):
            return rule
        parts = tuple(filter(None, map(readable, rule.parts)))
        return some_of(min(rule.count, len(parts)), parts)

    rule = plan.rule(catalogue, code)
    return readable(rule) if catalogue.may_assume(code) else rule


def permissions_wanted(catalogue: Catalogue, plan: Plan, code: str, term: int) -> list[str]:
    """The conditions that, once recorded, could stand in for what the course lacks there."""
    if not missing(catalogue, plan, binding_rule(catalogue, plan, code), term):
        return []
    gap = missing(catalogue, replace(plan, strict=True), plan.rule(catalogue, code), term)
    return list(
        dict.fromkeys(c.text for c in alternatives(gap) if plan.holds(catalogue, c) is None)
    )


def missing(
    catalogue: Catalogue,
    plan: Plan,
    rule: Rule | None,
    term: int,
    filler: Mapping[int, float] = NO_FILLER,
) -> Rule | None:
    """The part of the rule that the plan leaves unmet in that term, or None if it is met."""
    if isinstance(rule, Requisite):
        for code in plan.satisfying(catalogue, rule):
            if code in plan.courses and rule.in_time(plan.courses[code], term):
                return None
        return rule
    if rule is None:
        return None
    if isinstance(rule, Assumed):
        return None if plan.may_rely_on(catalogue, rule) else rule
    if isinstance(rule, Year):
        return None if plan.year(catalogue, term) >= rule.year else rule
    if isinstance(rule, Tally):
        return None if earned(catalogue, plan, rule, term, filler) >= rule.amount else rule
    gaps = tuple([gap for p in rule.parts if (gap := missing(catalogue, plan, p, term, filler))])
    return some_of(rule.count - (len(rule.parts) - len(gaps)), gaps)


def earned(
    catalogue: Catalogue,
    plan: Plan,
    rule: Tally,
    term: int,
    filler: Mapping[int, float] = NO_FILLER,
) -> float:
    """The credits, or the number of courses, that count towards the rule when that term starts."""
    earlier = {code for code, taken in plan.courses.items() if taken < term}
    if isinstance(rule, Credits):
        earlier -= plan.exempt
    if isinstance(rule, Residency):
        here = sum(catalogue.credits(code) for code in earlier if plan.courses[code])
        return here + sum(n for t, n in filler.items() if t < term)
    if rule.among:
        return sum(
            rule.worth(catalogue.credits(c)) for c in earlier & catalogue.matching(rule.among)
        )
    unnamed = plan.transfer_credits + sum(n for t, n in filler.items() if t < term)
    return sum(map(catalogue.credits, earlier)) + unnamed


def assumptions(
    catalogue: Catalogue, plan: Plan, codes: Iterable[str], filler: Mapping[int, float] = NO_FILLER
) -> list[str]:
    """The unchecked conditions that these planned courses rely on. A past term has none."""
    codes = list(codes)
    return assumed_years(catalogue, plan, codes) + [
        f"{code}: {text}"
        for code in codes
        if plan.courses[code] >= plan.first_open_term and catalogue.may_assume(code)
        for text in assumed_conditions(
            catalogue, plan, plan.rule(catalogue, code), plan.courses[code], filler
        )
    ]


def assumed_years(catalogue: Catalogue, plan: Plan, codes: Iterable[str]) -> list[str]:
    return [
        _("%(code)s: it runs that year, which the plan's start year would settle") % {"code": code}
        for code in codes
        if plan.assumes_year(catalogue, code)
    ]


def assumed_conditions(
    catalogue: Catalogue,
    plan: Plan,
    rule: Rule | None,
    term: int,
    filler: Mapping[int, float] = NO_FILLER,
) -> list[str]:
    if isinstance(rule, Assumed):
        return [rule.text] if plan.holds(catalogue, rule) is None else []
    if isinstance(rule, Prerequisite) and not plan.has_grade_for(catalogue, rule):
        return [describe(rule)]
    if not isinstance(rule, Branch):
        return []
    met = [part for part in rule.parts if not missing(catalogue, plan, part, term, filler)]
    parts = met if len(met) >= rule.count else rule.parts
    options = sorted((assumed_conditions(catalogue, plan, p, term, filler) for p in parts), key=len)
    chosen = options[: rule.count] if parts is met else options
    return list(dict.fromkeys(text for texts in chosen for text in texts))


def faults_of_course(
    catalogue: Catalogue,
    plan: Plan,
    code: str,
    filler: Mapping[int, float] = NO_FILLER,
    *,
    binding: bool = False,
) -> Iterator[Fault]:
    """The faults of one course, in a plan that already holds it.

    With `binding`, as for any change of a plan, no unchecked condition stands in for a course.
    """
    course, term = catalogue.course(code), plan.courses[code]
    if course is None:
        reason = _("%(code)s is not in the catalogue.") % {"code": code}
        yield Fault("unknown_course", reason, _("Choose another course."), (code,))
        return
    if term not in plan.open_terms:
        sentence = _("Choose a term from %(first_open_term)s to %(term_count)s.")
        remedy = sentence % {"first_open_term": plan.first_open_term, "term_count": plan.term_count}
        remedy = remedy if plan.open_terms else _("Every term is over: make the plan longer.")
        sentence = _("Term %(term)s is not open in this plan.")
        yield Fault("term_range", sentence % {"term": term}, remedy)
    elif not plan.offers(catalogue, code, term):
        yield _not_offered(catalogue, plan, course)
    rule = binding_rule(catalogue, plan, code) if binding else plan.rule(catalogue, code)
    if gap := missing(catalogue, plan, rule, term, filler):
        yield _unmet(catalogue, plan, code, gap, binding=binding)
    if catalogue.load(code) and plan.load(catalogue, term) > plan.cap(term):
        yield _over_cap(catalogue, plan, course)
    for other in catalogue.conflicts(code):
        if other in plan.courses:
            when = plan.courses[other]
            where = _("term %d") % when if when else _("already held")
            sentence = _("%(code)s cannot be taken as well as %(other)s (%(where)s).")
            reason = sentence % {"code": code, "other": other, "where": where}
            sentence = _("Remove %(other)s, or do without %(code)s.")
            yield Fault("exclusion", reason, sentence % {"other": other, "code": code}, (other,))
    for other in plan.in_term(term) if course.meetings else ():
        if catalogue.clash(code, other, plan.season(catalogue, term)):
            sentence = _("%(code)s meets at the same time as %(other)s in term %(term)s.")
            reason = sentence % {"code": code, "other": other, "term": term}
            yield Fault("clash", reason, _("Take one of them in another term."), (other,))
    for most in catalogue.maximums:
        counts = course.credits and code in catalogue.matching(most.among)
        if counts and (held := plan.credits(catalogue, most.among)) > most.credits:
            reason = _(
                "%(title)s allows %(credits)g credits; with %(code)s there are %(held)g."
            ) % {"title": most.title, "credits": most.credits, "code": code, "held": held}
            sentence = _("Remove a course of %(among)s, or do without %(code)s.")
            remedy = sentence % {"among": listed(most.among), "code": code}
            yield Fault("maximum", reason, remedy, (code,))


def _not_offered(catalogue: Catalogue, plan: Plan, course: Course) -> Fault:
    term = plan.courses[course.code]
    terms = [t for t in plan.open_terms if plan.offers(catalogue, course.code, t)]
    sentence = _("%(code)s is not offered in term %(term)s (%(season)s).")
    reason = sentence % {
        "code": course.code,
        "term": term,
        "season": plan.term_name(catalogue, term),
    }
    remedy = _("It runs in no open term of this plan: choose another course.")
    return Fault(
        "term_offered",
        reason,
        _("It runs in term %(terms)s.") % {"terms": listed(terms)} if terms else remedy,
    )


def _unmet(catalogue: Catalogue, plan: Plan, code: str, gap: Rule, *, binding: bool) -> Fault:
    term = plan.courses[code]
    notes = [
        _("%(code)s in term %(term)s still needs %(rule)s.")
        % {"code": code, "term": term, "rule": describe(gap)}
    ]
    for leaf in leaves(gap):
        if isinstance(leaf, Tally):
            have = earned(catalogue, plan, leaf, term)
            if isinstance(leaf, Credits):
                note = _("Earlier terms hold %(have)g of the %(need)g credits: %(short)g short.")
            else:
                note = _("Earlier terms hold %(have)g of the %(need)g courses: %(short)g short.")
            notes.append(note % {"have": have, "need": leaf.amount, "short": leaf.amount - have})
    named, low = named_codes(gap), too_low(catalogue, plan, gap)
    notes += [
        _("The grade in %(c)s is too low.") % {"c": c}
        if c in low
        else _("%(c)s is in term %(when)s.") % {"c": c, "when": plan.courses[c]}
        for c in named
        if c in plan.courses
    ]
    if absent := [c for c in named if c not in catalogue.courses]:
        notes.append(_("The catalogue has no %(absent)s.") % {"absent": listed(absent)})
    if low:
        sentence = _("Retake %(low)s: add it again, in a term before %(code)s.")
        remedy = sentence % {"low": listed(low), "code": code}
    elif catalogue.degree and all(isinstance(leaf, InProgram) for leaf in leaves(gap)):
        notes.append(_("This plan's degree is %(name)s.") % {"name": catalogue.degree.name})
        remedy = _("Choose another course, unless an exception is granted and recorded.")
    elif isinstance(gap, Year):
        remedy = _("Take %(code)s in year %(year)s or later.") % {"code": code, "year": gap.year}
    elif any(isinstance(leaf, Requisite) and leaf.in_time(term, term) for leaf in leaves(gap)):
        remedy = _("First plan %(rule)s.") % {"rule": describe(gap)}
    elif term > plan.first_open_term:
        sentence = _("First plan %(rule)s before term %(term)s, or take %(code)s later.")
        remedy = sentence % {"rule": describe(gap), "term": term, "code": code}
    else:
        sentence = _("Take %(code)s in a later term, after %(rule)s.")
        remedy = sentence % {"code": code, "rule": describe(gap)}
    if binding and (wanted := permissions_wanted(catalogue, plan, code, term)):
        sentence = _("Or, once you have it, record this in its place: %(conditions)s.")
        remedy += " " + sentence % {"conditions": listed(f"“{text}”" for text in wanted)}
    return Fault("prerequisite", " ".join(notes), remedy, tuple(named))


def too_low(catalogue: Catalogue, plan: Plan, rule: Rule) -> list[str]:
    """The passed courses whose grade is below a minimum that the rule asks for."""
    requisites = (leaf for leaf in leaves(rule) if isinstance(leaf, Requisite))
    codes = (code for leaf in requisites for code in plan.satisfying(catalogue, leaf))
    return [code.removesuffix(RETAKE) for code in codes if code.endswith(RETAKE)]


def _over_cap(catalogue: Catalogue, plan: Plan, course: Course) -> Fault:
    term, rest = plan.courses[course.code], plan.without(course.code)
    load, cap = plan.load(catalogue, term), plan.cap(term)
    ways = []
    if catalogue.load(course.code) <= cap:
        short, codes = load - cap, ", ".join(rest.in_term(term))
        sentence = _("free %(short)g credits there (it holds %(codes)s)")
        ways.append(sentence % {"short": short, "codes": codes})
    offered = (t for t in plan.open_terms if plan.offers(catalogue, course.code, t))
    if roomy := [t for t in offered if rest.room(catalogue, t) >= catalogue.load(course.code)]:
        sentence = _("try term %(roomy)s, where it runs and there is room")
        ways.append(sentence % {"roomy": listed(roomy)})
    remedy = _(", or ").join(ways) or _("choose a smaller course")
    sentence = _("With %(code)s, term %(term)s holds %(load)g credits; the cap is %(cap)g.")
    reason = sentence % {"code": course.code, "term": term, "load": load, "cap": cap}
    return Fault("credit_cap", reason, f"{remedy[0].upper()}{remedy[1:]}.", (*rest.in_term(term),))


def listed(items: Iterable[object], word: str = "") -> str:
    """As in "A, B or C". `word` takes the place of "or"."""
    word = word or _("or")
    *most, last = map(str, items)
    return f"{', '.join(most)} {word} {last}" if most else last


def first_few(names: Sequence[str]) -> str:
    """As in "A, B and 3 more"."""
    more = [_("%d more") % (len(names) - MAX_NAMED)] if len(names) > MAX_NAMED else []
    return listed([*names[:MAX_NAMED], *more], _("and"))
