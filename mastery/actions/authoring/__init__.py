"""The tools on a course. They see keys, and all that they write is a draft."""

from mastery.actions.authoring import accepting, checking, lessons, questions, reading
