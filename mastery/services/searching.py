"""Finding questions in a course, for its page and for its teacher's agent alike."""

from mastery.engine.similarity import words
from mastery.models import Question
from mastery.services import work_order
from mastery.services.edition import Edition


def matching(
    edition: Edition,
    *,
    module: str | None = None,
    pool: str | None = None,
    dimension: str | None = None,
    lacks: str | None = None,
    search: str = "",
) -> list[str]:
    """The keys of those that meet every filter that is given."""
    wanted = words(search).split()

    def fits(row: Question) -> bool:
        text = words(f"{row.name} {row.category} {row.item.stem}") if wanted else ""
        return (
            (not module or row.module.slug == module)
            and (not pool or row.pool == pool)
            and (not dimension or (row.tagged and row.dimension == dimension))
            and (not lacks or (not row.cancelled and work_order.lacks(row, lacks)))
            and all(word in text for word in wanted)
        )

    return [key for key, row in edition.parts["question"].items() if fits(row)]
