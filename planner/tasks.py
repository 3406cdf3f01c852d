"""The searches, which only workers run."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from django.utils.translation import gettext as _

from handrail.actions import Running
from planner.engine.answers import Status, Verdict
from planner.engine.audit import audit
from planner.engine.blocker import blocker
from planner.engine.closes import what_closes
from planner.engine.deadline import last_safe_moment
from planner.engine.mip import OutOfTime
from planner.engine.plan import Goal, Plan
from planner.engine.related import graph
from planner.engine.repairs import ways_out
from planner.engine.route import best_route, major_beside
from planner.engine.search import Search
from planner.services.payloads import (
    Candidates,
    Deadlines,
    Detail,
    Effect,
    Explanation,
    GoalQuery,
    Pick,
    Preview,
    Previews,
    Proposal,
    Reach,
    Survey,
    TrackQuery,
)
from planner.services.solver_input import SolverInput
from planner.workbench import planner

ADVICE_SECONDS = 30.0


@planner.task("quick", reuse=lambda survey: not survey.having(Status.UNKNOWN))
def survey_tracks(solver_input: SolverInput, job: Running) -> Survey:
    if (search := solver_input.search(job)) is None:
        return Survey()
    plan, tracks = solver_input.plan, search.catalogue.tracks
    survey = Survey()
    for done, track in enumerate(tracks.values()):
        job.report(_("Checking %(track)s") % {"track": track.name}, done / len(tracks))
        survey.tracks[track.code] = _reach(search.track(plan, track.code))
        sure = survey.tracks[track.code].sure = search.is_sure(plan, Goal((track,)))
        if not sure and search.clock.left() <= 0:
            survey.tracks[track.code] = Reach()
    return survey


@planner.task("quick", reuse=lambda reach: reach.status != Status.UNKNOWN)
def reach_together(query: GoalQuery, job: Running) -> Reach:
    if (search := query.solver_input.search(job)) is None:
        return Reach()
    return _reach(search.reach(query.solver_input.plan, _goal(search, query.tracks)))


@planner.task("quick", reuse=lambda effect: effect.complete)
def weigh_pick(pick: Pick, job: Running) -> Effect:
    if (search := pick.solver_input.search(job)) is None:
        return Effect()
    job.report(_("Working out what %(course)s closes") % {"course": pick.course})
    plan, together = pick.solver_input.plan, _goal(search, pick.together)
    found = what_closes(search, plan, pick.course, pick.term, pick.tracks)
    after = plan.adding({pick.course: pick.term})
    joint = search.status(after, together)
    verdicts = search.tracks(after, found.still_open)
    return Effect(
        closed=list(found.closed),
        narrowed=list(found.narrowed),
        still_open=list(found.still_open),
        unknown=list(found.unknown),
        complete=found.complete and joint is not Status.UNKNOWN,
        assumed={code: list(verdict.assumed) for code, verdict in verdicts.items()},
        unproved=[code for code, verdict in verdicts.items() if verdict.unproved],
        unsure=_unsure(search, plan, after, found.still_open),
        splits=joint is not Status.OPEN and search.status(plan, together) != Status.CLOSED,
    )


@planner.task("quick", reuse=lambda found: found.complete)
def preview_picks(candidates: Candidates, job: Running) -> Previews:
    """Only which tracks each pick closes, which is much quicker than saying why."""
    if (search := candidates.solver_input.search(job)) is None:
        return Previews()
    plan, found = candidates.solver_input.plan, Previews()
    before = search.statuses(plan)
    at_stake = [c for c, v in before.items() if v.status in (Status.OPEN, Status.UNKNOWN)]
    for course, term in candidates.picks:
        after = search.statuses(plan.adding({course: term}), at_stake)
        lost = [code for code in at_stake if after[code].status is not Status.OPEN]
        unknown = [c for c in lost if Status.UNKNOWN in (before[c].status, after[c].status)]
        closed = [code for code in lost if code not in unknown]
        kept = (code for code in at_stake if code not in lost)
        unsure = _unsure(search, plan, plan.adding({course: term}), kept)
        found.picks.append(
            Preview(course=course, term=term, closed=closed, unknown=unknown, unsure=unsure)
        )
    found.complete = not any(pick.unknown for pick in found.picks)
    return found


@planner.task("quick", reuse=lambda found: found.complete)
def find_deadlines(solver_input: SolverInput, job: Running) -> Deadlines:
    found, plan = Deadlines(), solver_input.plan
    if (search := solver_input.search(job, ADVICE_SECONDS)) is None:
        return found
    with suppress(OutOfTime):
        for done, track in enumerate(tracks := search.catalogue.tracks.values()):
            job.report(_("Checking %(track)s") % {"track": track.name}, done / len(tracks))
            if search.schedule(plan, Goal((track,))):
                found.tracks[track.code] = last_safe_moment(search, plan, track)
        found.complete = True
    return found


@planner.task("quick", reuse=lambda detail: detail.complete)
def detail_track(about: TrackQuery, job: Running) -> Detail:
    detail, plan = Detail(), about.solver_input.plan
    if (search := about.solver_input.search(job, ADVICE_SECONDS)) is None:
        return detail
    track = search.catalogue.tracks[about.track]
    with suppress(OutOfTime):
        declared = sorted(_goal(search, plan.declared).tracks, key=lambda each: each.is_minor)
        covered = tuple(declared) if track in declared else (track,)
        detail.audit = audit(search, plan, *covered)
        detail.together = _reach(search.reach(plan, Goal(covered)))
        detail.status = search.track(plan, track.code).status
        detail.graph = graph(search, plan, track)
        detail.deadline = last_safe_moment(search, plan, track)
        detail.complete = Status.UNKNOWN not in (detail.status, detail.together.status)
    return detail


@planner.task("quick", reuse=lambda proposal: proposal.route.status != "timeout")
def propose_route(query: GoalQuery, job: Running) -> Proposal:
    if (search := query.solver_input.search(job, ADVICE_SECONDS)) is None:
        return Proposal()
    job.report(_("Looking for a route"))
    plan, goal = query.solver_input.plan, _goal(search, query.tracks, query.courses)
    if major := major_beside(search, plan, goal, [code for codes in query.keep for code in codes]):
        goal = replace(goal, tracks=(*goal.tracks, major))
    proposal = Proposal(status=search.status(plan, goal), major=major.code if major else "")
    with suppress(OutOfTime):
        if proposal.status is Status.CLOSED:
            proposal.blocker = blocker(search, plan, goal)
        proposal.route = best_route(search, plan, goal, query.objective, _binding(search, query))
    if query.tracks and proposal.route.courses:
        before = [c for c, v in search.statuses(plan).items() if v.status is Status.OPEN]
        after = search.statuses(plan.adding(proposal.route.courses), before)
        proposal.closes = [code for code in before if after[code].status is Status.CLOSED]
    return proposal


@planner.task("quick", reuse=lambda found: found.complete)
def find_ways_out(query: GoalQuery, job: Running) -> Explanation:
    if (search := query.solver_input.search(job, ADVICE_SECONDS)) is None:
        return Explanation()
    plan, goal = query.solver_input.plan, _goal(search, query.tracks)
    verdict = search.reach(plan, goal) if query.tracks[1:] else search.track(plan, query.tracks[0])
    found = Explanation(reach=_reach(verdict), complete=verdict.status is Status.OPEN)
    if verdict.status in (Status.CLOSED, Status.IMPOSSIBLE):
        job.report(_("Trying each way out"))
        with suppress(OutOfTime):
            found.blocker = blocker(search, plan, goal)
            ways = ways_out(search, plan, goal, _binding(search, query))
            found.ways, found.complete = list(ways.ways), ways.complete
    return found


def _goal(search: Search, tracks: Iterable[str], courses: Iterable[str] = ()) -> Goal:
    return Goal(tuple(search.catalogue.tracks[code] for code in tracks), tuple(courses))


def _unsure(search: Search, before: Plan, after: Plan, tracks: Iterable[str]) -> list[str]:
    goals = {code: _goal(search, [code]) for code in tracks}
    return [
        c for c, g in goals.items() if search.is_sure(before, g) and not search.is_sure(after, g)
    ]


def _binding(search: Search, query: GoalQuery) -> list[Goal]:
    """The protected goals, less any that an edit of the catalogue has already closed."""
    goals, plan = (_goal(search, codes) for codes in query.keep), query.solver_input.plan
    return [goal for goal in goals if search.status(plan, goal) is not Status.CLOSED]


def _reach(verdict: Verdict) -> Reach:
    schedule = verdict.schedule
    return Reach(
        status=verdict.status,
        schedule=dict(schedule.courses) if schedule else {},
        electives=dict(schedule.filler) if schedule else {},
        assumed=list(verdict.assumed),
        unproved=verdict.unproved,
        terms_needed=verdict.terms_needed,
    )
