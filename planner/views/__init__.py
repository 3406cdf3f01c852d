"""The planner's pages. A plan's page starts no search: it shows what workers have found.

Where a result is missing, it renders an `Ask`, and its script makes that call.
"""
