"""Settings. All that an installation may change comes from the environment."""

import gc
import os
import ssl
from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
from django.utils.functional import lazy

from config import environment

django_stubs_ext.monkeypatch()
# By default the collector runs every 700 objects, which slows each start and each large request.
gc.set_threshold(20_000)

_HERE = Path(__file__).resolve().parent
# A wheel carries static/ and templates/ inside this package; a checkout has them beside it.
_ASSETS = _HERE if (_HERE / "templates").is_dir() else _HERE.parent

DATA_DIR = Path(os.environ.get("HANDRAIL_DATA") or "data").expanduser().resolve()
# Lazy, so that a command which signs nothing, such as a dry run, needs no data folder.
SECRET_KEY = lazy(environment.secret_key, str)(DATA_DIR)
DEBUG = False
# `serve` sets this for its children: it is on exactly when --demo was given.
DEMO = os.environ.get("HANDRAIL_DEMO") == "1"

SITE_URL = environment.url("HANDRAIL_URL", "http://localhost:8000", "https", "http")
_SITE = urlsplit(SITE_URL)
ALLOWED_HOSTS = [_SITE.hostname or "localhost", "localhost", "127.0.0.1", "[::1]"]
CSRF_TRUSTED_ORIGINS = [f"{_SITE.scheme}://{_SITE.netloc}"]
PROXIES = environment.words("HANDRAIL_PROXIES") or ["127.0.0.1", "::1"]
if _SITE.scheme == "https":
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, _SITE.netloc
    # Probes and scrapers come from inside, past the proxy.
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
METRICS_TOKEN = os.environ.get("HANDRAIL_METRICS_TOKEN", "")

WORKBENCHES: list[str] = ["planner", "rota", "mastery", "lessonplan"]
WORKBENCHES_OFF = environment.words("HANDRAIL_WORKBENCHES_OFF")

# How long a call waits for its job before it answers `working`.
CALL_WAIT_SECONDS = 8.0
APPROVAL_SECONDS = 600
JOB_LEASE_SECONDS = environment.seconds("HANDRAIL_JOB_LEASE", 20)
LONG_NICE = environment.count("HANDRAIL_LONG_NICE", 19)
JOB_MAX_ATTEMPTS = 3
JOBS_A_PERSON = 50
ORIGIN_TRIAL = os.environ.get("HANDRAIL_ORIGIN_TRIAL", "")

# The assistant's model. With no address, the site calls none. See docs/agents/assistant.md.
MODEL_URL = environment.model_url()
MODEL = os.environ.get("HANDRAIL_MODEL") or "default"
MODEL_KEY = os.environ.get("HANDRAIL_MODEL_KEY", "").strip()
MODEL_CONTEXT = environment.count("HANDRAIL_MODEL_CONTEXT", 32_768, least=2048)
MODEL_TOOLS = environment.choice("HANDRAIL_MODEL_TOOLS", "auto", "prompt")
MODEL_TIMEOUT = environment.seconds("HANDRAIL_MODEL_TIMEOUT", 120)
MODEL_ALLOWANCE = environment.count("HANDRAIL_MODEL_ALLOWANCE", 100)

# docs/admins/limits.md states these. A rate of 0 is no limit.
CALLS_A_MINUTE = environment.count("HANDRAIL_CALLS_A_MINUTE", 3000)
REGISTRATIONS_AN_HOUR = environment.count("HANDRAIL_REGISTRATIONS_AN_HOUR", 600)
MAX_REQUEST_BYTES = 25 * 2**20
SANDBOX_READERS = True

INSTALLED_APPS = [
    "handrail",
    "handrail.accounts",
    "handrail.agents",
    "handrail.changes",
    "handrail.history",
    "handrail.jobs",
    "handrail.approvals",
    "handrail.server",
    "handrail.assistant",
    *WORKBENCHES,
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "handrail.pages.admin_site.Config",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",
    "oauth2_provider",
]
MIDDLEWARE = [
    "handrail.server.request_log.name_route",
    "django.middleware.security.SecurityMiddleware",
    "handrail.server.headers.protective_headers",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "handrail.server.compression.Compression",
    "handrail.pages.submissions.ActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "handrail.transports.request_validation.RequestValidation",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "handrail.pages.accounts.language.chosen_language",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

DATABASES = {
    "default": {**environment.database(DATA_DIR), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
}
# In the database, so that sign-in attempts are counted across processes, machines and restarts.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "handrail_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

if _redis := environment.url("REDIS_URL", "", "redis", "rediss"):
    CELERY_BROKER_URL = _redis
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {
        "socket_connect_timeout": 2,
        "socket_timeout": 3,
        "max_retries": 0,  # A request does not wait for Redis to come back. Workers do.
        # With it, a worker whose acknowledgement finds Redis down never takes another message.
        "ack_emulation": False,
    }
    if _redis.startswith("rediss:"):  # Left to itself, kombu accepts any certificate.
        CELERY_BROKER_USE_SSL = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
else:
    CELERY_BROKER_URL = "filesystem://localhost//"
    CELERY_BROKER_TRANSPORT = "handrail.jobs.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_DIR / "queue")}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_ACKS_LATE = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

_SMTP = environment.smtp()
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if _SMTP.host else 'filebased'}.EmailBackend"
EMAIL_FILE_PATH = DATA_DIR / "mail"
EMAIL_HOST, EMAIL_PORT = _SMTP.host, _SMTP.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _SMTP.user, _SMTP.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _SMTP.starttls, _SMTP.ssl
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("HANDRAIL_MAIL_FROM") or f"handrail@{ALLOWED_HOSTS[0]}"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["handrail.accounts.backend.RoleBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
ACCOUNT_ADAPTER = "handrail.accounts.adapter.Adapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_SESSION_REMEMBER = True
# The limits by address are loose because a whole class may share one.
ACCOUNT_RATE_LIMITS = {
    "login": "600/m/ip",
    "login_failed": "100/m/ip,5/5m/key",
    "reset_password": "100/m/ip,5/h/key",
    "reset_password_from_key": "600/m/ip",
}
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Handrail] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
PASSWORD_RESET_TIMEOUT = 3600
OIDC = environment.oidc()
SOCIALACCOUNT_ADAPTER = "handrail.pages.accounts.oidc.Adapter"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [OIDC.for_allauth()] if OIDC else []}}
INVITATION_DAYS = 7

# MCP clients register themselves. That gives them nothing until a person connects them.
OAUTH2_PROVIDER_APPLICATION_MODEL = "oauth2_provider.Application"
OAUTH2_PROVIDER = {
    "DCR_ENABLED": True,
    "DCR_REGISTRATION_PERMISSION_CLASSES": ["oauth2_provider.dcr.AllowAllDCRPermission"],
    "CIMD_ENABLED": environment.choice("HANDRAIL_CLIENT_METADATA", "on", "off") == "on",
    "CIMD_METADATA_FETCHER": "handrail.pages.agents.discovery.ClientMetadataFetcher",
    "CIMD_REGISTRATION_PERMISSION_CLASSES": ["handrail.pages.agents.discovery.WithinAllowance"],
    "SCOPES": {
        "mcp": "Use the site's tools, as far as the person allows",
        "offline_access": "Stay connected until the connection expires",
    },
    "DEFAULT_SCOPES": ["mcp"],
    "ACCESS_TOKEN_EXPIRE_SECONDS": 3600,
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", "cursor", "vscode"],
    "ALLOW_LOCALHOST_LOOPBACK": True,
    "OAUTH2_VALIDATOR_CLASS": "handrail.agents.oauth.Validator",
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token"],
    "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
    "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": [
        "none",
        "client_secret_post",
        "client_secret_basic",
    ],
    **{
        f"COMPLIANT_BCP_RFC9700_{rule}": True
        for rule in (
            "ACCESS_TOKEN_TRANSPORT",
            "AUTHZ_RESPONSE_ISS",
            "IMPLICIT_GRANT",
            "PASSWORD_GRANT",
            "PKCE_METHOD",
            "PKCE_REQUIRED",
            "TOKEN_STORAGE",
        )
    },
}
# It objects to any http redirect. The validator above allows one only to the person's own machine.
SILENCED_SYSTEM_CHECKS = ["oauth2_provider.W008"]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ko", "한국어")]
TIME_ZONE = "UTC"
USE_TZ = True
STATIC_URL = "/static/"
STATICFILES_DIRS = [_ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
# File names carry no hash, so a browser must ask whether its copy is still current.
WHITENOISE_MAX_AGE = 0

_LOG = environment.choice("HANDRAIL_LOG", "warning", "info", "debug")
_OURS = ["handrail", *WORKBENCHES]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {
            "()": "handrail.server.logs.Formatter",
            "ours": _OURS,
            "verbatim": _LOG == "debug",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # A refusal is an ordinary answer here.
        "django": {"handlers": [], "level": "ERROR"},
        **{name: {"level": _LOG.upper()} for name in _OURS},
    },
}
