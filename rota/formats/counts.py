"""Numbers with their nouns, in the reader's language."""

from handrail.i18n import ngettext


def assignments(count: int) -> str:
    return ngettext("%(count)d assignment", "%(count)d assignments", count) % {"count": count}


def changes(count: int) -> str:
    return ngettext("%(count)d change", "%(count)d changes", count) % {"count": count}


def legal_swaps(count: int) -> str:
    return ngettext("%(count)d legal swap", "%(count)d legal swaps", count) % {"count": count}


def other_changes(count: int) -> str:
    return ngettext("%(count)d other change", "%(count)d other changes", count) % {"count": count}


def places(count: int) -> str:
    return ngettext("%(count)d place", "%(count)d places", count) % {"count": count}


def published_shifts(count: int) -> str:
    return ngettext("%(count)d published shift", "%(count)d published shifts", count) % {
        "count": count
    }


def requests(count: int) -> str:
    return ngettext("%(count)d request", "%(count)d requests", count) % {"count": count}


def rules(count: int) -> str:
    return ngettext("%(count)d rule", "%(count)d rules", count) % {"count": count}
