"""Demo data. The cafe's problem needs no Django, so benchmarks can use it too."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from handrail.accounts.models import User


def seed(users: Mapping[str, "User"]) -> None:
    from rota.demo.documents import add_cafe
    from rota.demo.restaurant import add_restaurant
    from rota.demo.ward import add_ward

    add_cafe(users["manager"], users["staff"])
    add_restaurant(users["manager"])
    add_ward(users["manager"])
