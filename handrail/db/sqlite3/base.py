"""Django's SQLite backend, with writers that take turns. See turns.py."""

from typing import Any

from django.db.backends.sqlite3 import base
from django.utils.functional import cached_property

from handrail.db.sqlite3.turns import Turns, turns_at


class DatabaseWrapper(base.DatabaseWrapper):
    has_turn = False

    @cached_property
    def turns(self) -> Turns:
        return turns_at(str(self.settings_dict["NAME"]))

    def create_cursor(self, name: str | None = None) -> Any:
        if self.is_in_memory_db():
            return super().create_cursor(name)
        cursor = self.connection.cursor(factory=_Cursor)
        cursor.database = self
        return cursor

    def commit(self) -> None:
        super().commit()
        self.end_turn()

    def rollback(self) -> None:
        super().rollback()
        self.end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self.end_turn()

    def end_turn(self) -> None:
        if self.has_turn:
            self.has_turn = False
            self.turns.leave()


class _Cursor(base.SQLiteCursorWrapper):
    database: DatabaseWrapper

    def execute(self, query: str, params: Any = None) -> Any:
        database = self.database
        if database.has_turn:
            return super().execute(query, params)
        if query != "BEGIN IMMEDIATE":
            database.turns.give_way()
            return super().execute(query, params)
        database.turns.take(database.settings_dict["OPTIONS"]["timeout"])
        database.has_turn = True
        try:
            return super().execute(query, params)
        finally:
            if not self.connection.in_transaction:
                database.end_turn()
