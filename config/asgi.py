"""The ASGI application that uvicorn runs."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

django.setup(set_prefix=False)

from handrail.server.handler import Handler  # noqa: E402 (these need Django set up)
from handrail.server.request_log import with_request_log  # noqa: E402
from handrail.transports.bodies import with_bounded_bodies  # noqa: E402
from handrail.transports.mcp.mount import with_mcp  # noqa: E402

application = with_request_log(with_bounded_bodies(with_mcp(Handler())))
