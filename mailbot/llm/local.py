"""One call to an OpenAI-compatible server, such as Ollama, llama.cpp or LM Studio."""

import json
import re
import time
from http import HTTPStatus
from typing import Annotated, Any

import httpx2
from pydantic import BaseModel, Field, ValidationError

from mailbot.llm.calls import MAX_OUTPUT_TOKENS, CallError, ModelReply, Unusable
from mailbot.llm.questions import INSTRUCTIONS, ModelAnswer
from mailbot.settings import Settings

_LONGEST_RESPONSE_BYTES = 2**20
_SECONDS_TO_CONNECT = 5
_TOO_LONG = re.compile(r"context[ _](?:size|length|window)|(?:input|prompt) is too (?:large|long)", re.IGNORECASE)
_CHECK_THE_URL = "check MAILBOT_LLM_BASE_URL, which usually ends in /v1"
_TOO_SLOW = "The model did not answer in time: if this lasts, raise MAILBOT_LLM_TIMEOUT or choose a smaller model"

# A server holds the model to the schema without showing it, so the prompt describes the fields.
# All are required, or a small model answers {}.
_FIELDS = {
    name: {key: value for key, value in field.items() if key in ("anyOf", "description")}
    for name, field in ModelAnswer.model_json_schema()["properties"].items()
}
_SCHEMA = {"type": "object", "properties": _FIELDS, "required": list(_FIELDS), "additionalProperties": False}

_TokenCount = Annotated[int, Field(ge=0, le=10**7)]


class _ChatMessage(BaseModel):
    content: str | None = None


class _ChatChoice(BaseModel):
    message: _ChatMessage
    finish_reason: str | None = None


class _ChatUsage(BaseModel):
    prompt_tokens: _TokenCount = 0
    completion_tokens: _TokenCount = 0


class _Completion(BaseModel):
    choices: list[_ChatChoice] = Field(min_length=1)
    usage: _ChatUsage | None = None


def call(prompt: str, settings: Settings) -> ModelReply:
    if not settings.llm_model:
        cause = "MAILBOT_LLM_MODEL is not set: give it the model's name, as the server lists it"
        raise CallError(cause, needs_user=True, is_free=True)
    if settings.llm_api_key and not re.fullmatch(r"[ -~]*", settings.llm_api_key.get_secret_value()):
        cause = "MAILBOT_LLM_API_KEY holds a character that no key has: copy it again"
        raise CallError(cause, needs_user=True, is_free=True)
    request = {
        "model": settings.llm_model,
        "messages": [{"role": "system", "content": _instructions()}, {"role": "user", "content": prompt}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": _SCHEMA}},
        "temperature": 0,
        "max_tokens": MAX_OUTPUT_TOKENS,
    }
    status, body = _post(request, settings)
    if status != HTTPStatus.OK:
        text = body.decode(errors="replace")
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or _TOO_LONG.search(text):
            return ModelReply(Unusable("A question was too long for the model: give it a context of 8,192 tokens"))
        raise _refusal(status, text, settings)
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError as error:
        cause = f"The model's server did not answer as an OpenAI-compatible one does: {_CHECK_THE_URL}"
        raise CallError(cause, needs_user=True) from error
    usage = completion.usage or _ChatUsage()
    return ModelReply(_answer_in(completion.choices[0]), usage.prompt_tokens, usage.completion_tokens)


def _instructions() -> str:
    lines = [INSTRUCTIONS, "", "Answer with one JSON object that has these fields, each of which may be null:"]
    for name, field in _FIELDS.items():
        kind = field["anyOf"][0]
        values = " or ".join(map(json.dumps, kind.get("enum", ()))) or kind["type"]
        lines.append(f"- {name}: {values}. {field.get('description', '')}".rstrip())
    return "\n".join(lines)


def _post(request: dict[str, Any], settings: Settings) -> tuple[int, bytes]:
    headers = {"Authorization": f"Bearer {settings.llm_api_key.get_secret_value()}"} if settings.llm_api_key else {}
    timeout = httpx2.Timeout(settings.llm_timeout, connect=_SECONDS_TO_CONNECT)
    body, end = b"", time.monotonic() + settings.llm_timeout
    try:
        # With a transport of its own, a client takes no proxy from the environment. Nor does it follow a redirect.
        with (
            httpx2.Client(transport=httpx2.HTTPTransport(), timeout=timeout, headers=headers) as client,
            client.stream("POST", f"{settings.llm_base_url}/chat/completions", json=request) as response,
        ):
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > end:  # the client's timeout starts again with each chunk
                    raise CallError(_TOO_SLOW)
                if len(body) > _LONGEST_RESPONSE_BYTES:
                    break
            return response.status_code, body
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        cause = f"No connection to the model's server at {settings.llm_base_url}: start it, or {_CHECK_THE_URL}"
        raise CallError(cause, is_free=True) from error
    except httpx2.TimeoutException as error:
        raise CallError(_TOO_SLOW) from error
    except httpx2.HTTPError as error:
        raise CallError("The model's server broke off its answer: see its log", may_retry=True) from error


def _answer_in(choice: _ChatChoice) -> ModelAnswer | Unusable:
    if choice.finish_reason == "length":
        return Unusable("The model's answer was cut off: give it a larger context, or choose one that does not think")
    # Where the schema is not enforced, the object may follow the model's thoughts, or stand in a code fence.
    text = (choice.message.content or "").rpartition("</think>")[2]
    try:
        return ModelAnswer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        return Unusable("The model's answer was not in the form asked for: if this lasts, choose another model")


def _refusal(status: int, text: str, settings: Settings) -> CallError:
    """The server's own words are left out, as they may repeat the request."""
    if status in (HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.TOO_MANY_REQUESTS):
        return CallError(f"The model's server is loading or busy (HTTP {status})", may_retry=True, is_free=True)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return CallError(f"The model's server failed (HTTP {status}): see its log", may_retry=True)
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        cause = f"The model's server refused the request (HTTP {status}): check MAILBOT_LLM_API_KEY"
    elif re.search(r"(?i)model.{0,200}(?:not found|not exist|not_found)|no models? loaded", text):
        cause = f"The server has no model {settings.llm_model}: download it there, or correct MAILBOT_LLM_MODEL"
    elif status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
        cause = f"The model's server refused the request (HTTP {status}): see its log. It must take a JSON schema"
    else:
        cause = f"The model's server has no chat at that address (HTTP {status}): {_CHECK_THE_URL}"
    return CallError(cause, needs_user=True, is_free=True)
