"""Asking a model through the `openai` library. That is slow to import, so import this lazily.

Requests run on an event loop of their own, where one can be cancelled even while its server is
silent. The thread that asks only looks at the response as it grows.
"""

import asyncio
import json
import re
import threading
from concurrent.futures import Future
from functools import cache
from http import HTTPStatus
from typing import Any

import httpx2
import openai

from handrail.assistant import model as errors
from handrail.assistant.model import Completion, Model, ModelError
from handrail.assistant.transcript import ToolCall

MAX_RESPONSE_CHARACTERS = 40_000
TIMEOUTS_A_RESPONSE = 5
"""A response that trickles in without end is given up after this many times the timeout."""
CONNECT_SECONDS = 10

_TOO_LONG = re.compile(r"context[ _](length|size|window)|too (long|large|many tokens)", re.I)
_NO_TOOLS = re.compile(r"\btools?\b|tool[-_ ]c(all|hoice)|function[-_ ]call", re.I)


def start(model: Model, request: dict[str, Any], into: Completion) -> Future[None]:
    """The future fails with a ModelError. Cancelling it closes the connection."""
    return asyncio.run_coroutine_threadsafe(_complete(model, request, into), _loop)


async def _complete(model: Model, request: dict[str, Any], into: Completion) -> None:
    try:
        async with asyncio.timeout(model.timeout * TIMEOUTS_A_RESPONSE):
            await _read(model, request, into)
    except (TimeoutError, openai.APITimeoutError, httpx2.TimeoutException):
        raise errors.TooSlow(f"{model.url} did not answer in time.") from None
    except openai.APIStatusError as error:
        raise _for_status(model, error, request) from None
    except (openai.APIError, httpx2.HTTPError) as error:
        raise _for_break(model, error, has_begun=len(into) > 0) from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise errors.Rejected(f"{model.url} gave no chat completion: check the address.") from None
    if not into.finish_reason:
        raise errors.CutOff(f"{model.url} broke off its response.")


async def _read(model: Model, request: dict[str, Any], into: Completion) -> None:
    create = _client(model).chat.completions.with_streaming_response.create
    headers = {} if model.key else {"Authorization": openai.omit}
    async with create(model=model.name, stream=True, extra_headers=headers, **request) as response:
        if "event-stream" not in response.headers.get("Content-Type", ""):
            choice = json.loads(await response.read())["choices"][0]  # It does not stream.
            _add(into, choice["message"], choice.get("finish_reason") or "stop")
            return
        async for chunk in await response.parse():
            for choice in chunk.to_dict(warnings=False).get("choices") or ():
                _add(into, choice.get("delta") or {}, choice.get("finish_reason"))


def _add(into: Completion, part: dict[str, Any], finish_reason: str | None) -> None:
    into.text += part.get("content") or ""
    for piece in part.get("tool_calls") or ():
        _add_to_a_call(into, piece)
    into.finish_reason = finish_reason or into.finish_reason
    if len(into) > MAX_RESPONSE_CHARACTERS:
        raise errors.Nonsense("The model's response did not end.")


def _add_to_a_call(into: Completion, piece: dict[str, Any]) -> None:
    """Some servers give every call the same index, or none. A new id or name then begins one."""
    function, index, id = piece.get("function") or {}, piece.get("index"), piece.get("id")
    name, arguments = function.get("name"), function.get("arguments") or ""
    call = into.open_calls.get(index)
    if call is None or (name and call.name and (id != call.id if id else index is None)):
        into.open_calls[index] = call = ToolCall(name="", arguments="")
        into.calls.append(call)
    call.id, call.name = str(id or call.id), str(name or call.name)
    call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)


def _for_break(model: Model, error: Exception, *, has_begun: bool) -> ModelError:
    if _TOO_LONG.search(str(error)):
        return errors.TooLong(f"{model.url} answered: {error}")
    if has_begun:
        return errors.CutOff(f"{model.url} broke off its response ({error}).")
    return errors.Unreachable(f"{model.url} gave no chat completion ({error}): check the address.")


def _for_status(model: Model, error: openai.APIStatusError, request: dict[str, Any]) -> ModelError:
    status, said = error.status_code, str(error.body or "")[:300]
    text = f"{model.url} answered {status}: {said}"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return errors.OverRate(text)
    if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or _TOO_LONG.search(said):
        return errors.TooLong(text)
    # llama.cpp says it with a 500.
    if "tools" in request and status in (400, 404, 422, 500, 501) and _NO_TOOLS.search(said):
        return errors.NoToolsParameter(text)
    if "response_format" in request and status in (400, 422, 500, 501):  # No wording is common.
        return errors.NoResponseFormat(text)
    return errors.Unreachable(text) if status >= 500 else errors.Rejected(text)


@cache
def _client(model: Model) -> openai.AsyncOpenAI:
    return openai.AsyncOpenAI(
        base_url=model.url,
        api_key=model.key or "none",  # With None, it would send the environment's OPENAI_API_KEY.
        timeout=openai.Timeout(model.timeout, connect=CONNECT_SECONDS),
        max_retries=0,  # The person is told at once, and decides.
        # The page says where the words go, so they follow no redirect elsewhere.
        http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
    )


_loop = asyncio.new_event_loop()
threading.Thread(target=_loop.run_forever, name="model-requests", daemon=True).start()
