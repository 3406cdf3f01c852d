"""The planner's rules and search, in plain Python. Terms count from 1 and codes are exact.

`rules`, `catalogue`, `plan`   what is asked about
`credits`                      whole, half and quarter credits
`resolve`                      spells out repeats, patterns and a degree's rules
`answers`                      what comes back
`check`                        the plain checker: `faults_of_adding`, `dependents`, `misfits`
`search`                       `Search(catalogue, seconds=, cancelled=, memory=)`, whose
                               `.track(plan, code)` is a Verdict and `.tracks(plan)` one per code
`memory`                       what a worker keeps between searches
`closes`                       `what_closes(search, plan, course, term, tracks=None)`: Consequences
`route`                        `best_route`: fewest credits, soonest finish or evenest load
`blocker`, `ways`              why a goal is closed, and the priced ways out
`audit`, `deadline`, `related` a track's audit, its last safe moment and its graph
`metrics`                      `measure(catalogue)`: blocking, delay, centrality and complexity
"""
