import pytest
from django.utils import translation


@pytest.fixture(autouse=True)
def english():
    """A request leaves its language active, and for lesson plans that is Korean."""
    with translation.override("en"):
        yield
    translation.deactivate()
