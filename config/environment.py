"""Turning an installation's environment into settings. Importing this touches no file."""

import os
import secrets
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured


def words(name: str) -> list[str]:
    return os.environ.get(name, "").replace(",", " ").split()


def seconds(name: str, default: float) -> float:
    with suppress(ValueError):
        if (value := float(os.environ.get(name) or default)) > 0:
            return value
    raise ImproperlyConfigured(f"{name} must be a number of seconds above 0.")


def choice(name: str, default: str, *others: str) -> str:
    value = os.environ.get(name) or default
    if value not in (default, *others):
        choices = ", ".join(filter(None, (default, *others)))
        raise ImproperlyConfigured(f"{name} must be one of: {choices}.")
    return value


def count(name: str, default: int, least: int = 0) -> int:
    with suppress(ValueError):
        if (value := int(os.environ.get(name) or default)) >= least:
            return value
    raise ImproperlyConfigured(f"{name} must be a whole number, {least} or more.")


def url(name: str, default: str, *schemes: str) -> str:
    value = os.environ.get(name) or default
    if value and value.partition("://")[0] not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {schemes[0]}://.")
    return value.rstrip("/")


def model_url() -> str:
    """People also paste the whole address that a server's docs show."""
    address = url("HANDRAIL_MODEL_URL", "", "https", "http").removesuffix("/chat/completions")
    with suppress(ValueError):
        if not address or ((parts := urlsplit(address)).hostname and parts.port != 0):
            return address
    raise ImproperlyConfigured("HANDRAIL_MODEL_URL must look like http://localhost:11434/v1.")


def database(data_dir: Path) -> dict[str, Any]:
    if address := url("DATABASE_URL", "", "postgresql", "postgres"):
        try:
            parsed = dict[str, Any](dj_database_url.parse(address))
        except ValueError:
            example = "postgresql://user:password@host/name"
            raise ImproperlyConfigured(f"DATABASE_URL must look like {example}.") from None
        parsed["OPTIONS"] = {"connect_timeout": 5, **parsed.get("OPTIONS", {})}
        # Outside a transaction, a pooler may fetch from another connection than the cursor's.
        parsed["DISABLE_SERVER_SIDE_CURSORS"] = True
        return parsed
    return {
        "ENGINE": "handrail.db.sqlite3",
        "NAME": data_dir / "handrail.sqlite3",
        "OPTIONS": {
            # Taking the write lock at BEGIN makes writers queue. Taken later, they fail at once.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
            ),
        },
    }


@dataclass(frozen=True)
class Smtp:
    host: str
    port: int
    user: str
    password: str
    starttls: bool
    ssl: bool


def smtp() -> Smtp:
    """The mail server. Its host is blank where none is set."""
    ports = {"smtp+tls": 587, "smtps": 465, "smtp": 25}
    address = url("HANDRAIL_SMTP_URL", "", *ports)
    try:
        parts = urlsplit(address)
        if address and not parts.hostname:
            raise ValueError
        port = parts.port or ports.get(parts.scheme, 25)
    except ValueError:
        example = "smtp+tls://user:password@host:587"
        raise ImproperlyConfigured(f"HANDRAIL_SMTP_URL must look like {example}.") from None
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    starttls, ssl = parts.scheme == "smtp+tls", parts.scheme == "smtps"
    return Smtp(parts.hostname or "", port, user, password, starttls, ssl)


@dataclass(frozen=True)
class Oidc:
    url: str
    client: str
    secret: str = field(repr=False)
    name: str
    match: str
    role: str

    def for_allauth(self) -> dict[str, object]:
        return {
            "provider_id": "oidc",
            "name": self.name,
            "client_id": self.client,
            "secret": self.secret,
            "settings": {"server_url": self.url, "oauth_pkce_enabled": True},
        }


def oidc() -> Oidc | None:
    """The institution's sign-in provider, if there is one."""
    address = url("HANDRAIL_OIDC_URL", "", "https", "http")
    if not address:
        return None
    host = urlsplit(address).hostname or ""
    # allauth believes an ID token because it was fetched over TLS.
    if address.startswith("http:") and host not in ("localhost", "127.0.0.1", "::1"):
        raise ImproperlyConfigured("HANDRAIL_OIDC_URL must start with https://.")
    client, secret = os.environ.get("HANDRAIL_OIDC_CLIENT"), os.environ.get("HANDRAIL_OIDC_SECRET")
    if not (client and secret):
        raise ImproperlyConfigured(
            "HANDRAIL_OIDC_URL needs HANDRAIL_OIDC_CLIENT and HANDRAIL_OIDC_SECRET as well."
        )
    role = choice("HANDRAIL_OIDC_ROLE", "", "student", "staff", "teacher", "manager")
    name = os.environ.get("HANDRAIL_OIDC_NAME") or host
    match = os.environ.get("HANDRAIL_OIDC_MATCH") or "email"
    return Oidc(address, client, secret, name, match, role)


@cache
def secret_key(data_dir: Path) -> str:
    """The installation's key, made on first use. Processes that race all get the same one."""
    if given := os.environ.get("HANDRAIL_SECRET_KEY"):
        return given
    path = data_dir / "secret-key"
    if not path.exists():
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=data_dir) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            # A link appears whole or not at all, and never replaces the winner's.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
