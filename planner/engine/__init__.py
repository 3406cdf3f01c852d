"""The planner's rules and search, in plain Python. Terms count from 1 and codes are exact.

`rules`, `catalogue`, `plan`   what is asked about
`credits`                      whole, half and quarter credits
`resolve`                      spells out repeats, patterns and a degree's rules
`variants`                     adds sizes of courses, retakes and standing by credits
`grades`                       a grade scale, minimum grades and the GPA
`answers`                      what comes back
`check`                        the plain checker: `faults_of_adding`, `dependents`, `violations`
`check_schedule`               the same checker, for a whole schedule
`search`                       `Search(catalogue, seconds=, cancelled=, cache=)`, whose
                               `.track(plan, code)` is a Verdict and `.tracks(plan)` one per code
`conditions`, `fewest`         what a schedule relies on unchecked, and how to rely on least
`programs`, `sharing`          limits to a program, and on what counts in two tracks
`cache`                        what a worker keeps between searches
`presolve`, `greedy`, `model`  the search's steps: pruning, a heuristic and the integer program
`closes`                       `what_closes(search, plan, course, term, tracks=None)`: Consequences
`route`                        `best_route`: fewest credits, soonest finish or evenest load
`blocker`, `ways`              why a goal is closed, and the priced ways out
`audit`, `deadline`, `related` a track's audit, its last safe moment and its graph
`metrics`                      `measure(catalogue)`: blocking, delay, centrality and complexity
"""
