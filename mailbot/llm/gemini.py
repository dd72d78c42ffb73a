"""One call to Gemini. The only module that imports google-genai, which is slow to load."""

import re
from http import HTTPStatus

import httpx2
from google import genai
from google.genai import errors, types

from mailbot.llm.calls import MAX_OUTPUT_TOKENS, CallError, ModelReply, Unusable
from mailbot.llm.questions import INSTRUCTIONS, ModelAnswer
from mailbot.settings import Settings

_SECONDS_FOR_A_DAILY_QUOTA = 3600.0
_CANCELLED = 499  # Google gave up on the request, as its time ran out
_NO_CREDIT = "The key's project has no credit left: add some, or check its billing, in Google AI Studio"
# Faults that share their code with a bad key or a busy service, by words that tell them apart.
_CAUSES = {
    "location is not supported": "Gemini is not offered in this machine's region: run the bot elsewhere, or without it",
    "not available in your country": "Gemini has no free tier in your country: turn on billing in Google AI Studio",
    "minimum allowed deadline": "Gemini wants more time to answer: set MAILBOT_GEMINI_TIMEOUT to 10 or more",
    "prepay": _NO_CREDIT,
    "credits are depleted": _NO_CREDIT,
}


def call(prompt: str, settings: Settings) -> ModelReply:
    key = settings.gemini_api_key.get_secret_value() if settings.gemini_api_key else ""
    options = types.HttpOptions(timeout=int(settings.gemini_timeout * 1000), base_url=settings.gemini_base_url)
    config = types.GenerateContentConfig(
        system_instruction=INSTRUCTIONS,
        response_mime_type="application/json",
        response_schema=ModelAnswer,
        max_output_tokens=MAX_OUTPUT_TOKENS,
        automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
    )
    try:
        with genai.Client(api_key=key, vertexai=False, http_options=options) as client:
            response = client.models.generate_content(model=settings.gemini_model, contents=prompt, config=config)
    except errors.APIError as error:
        raise _refusal(error, settings) from error
    except httpx2.HTTPError as error:
        raise CallError("Gemini did not answer") from error
    except ValueError as error:
        raise CallError("Gemini's answer was not in its usual form") from error
    usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
    output_tokens = (usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0)
    return ModelReply(_answer_in(response), usage.prompt_token_count or 0, output_tokens)


def _answer_in(response: types.GenerateContentResponse) -> ModelAnswer | Unusable:
    """Text that Gemini blocks, or has no JSON for, counts as nothing found: asking again would only cost money."""
    if any(each.finish_reason == types.FinishReason.MAX_TOKENS for each in response.candidates or ()):
        return Unusable("Gemini's answer was cut off")
    return response.parsed if isinstance(response.parsed, ModelAnswer) else ModelAnswer()


def _refusal(error: errors.APIError, settings: Settings) -> CallError:
    details = str(error.details)
    delay = float(asked[1]) if (asked := re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", details)) else 0
    if cause := next((cause for sign, cause in _CAUSES.items() if sign in details.lower()), None):
        return CallError(cause, needs_user=True)
    if error.code == HTTPStatus.PAYMENT_REQUIRED:
        return CallError(_NO_CREDIT, needs_user=True)
    if error.code == _CANCELLED:
        return CallError("Gemini did not answer in time: if this lasts, raise MAILBOT_GEMINI_TIMEOUT", may_retry=True)
    if error.code == HTTPStatus.TOO_MANY_REQUESTS and "PerDay" in details:
        # A spent daily quota can name a delay of mere seconds.
        return CallError("Google's daily quota for the key is spent", delay=max(delay, _SECONDS_FOR_A_DAILY_QUOTA))
    if error.code in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.REQUEST_TIMEOUT) or isinstance(
        error, errors.ServerError
    ):
        return CallError(f"Gemini is busy or down (HTTP {error.code})", may_retry=True, delay=delay)
    if error.code == HTTPStatus.NOT_FOUND:
        cause = f"Gemini has no model {settings.gemini_model}: set MAILBOT_GEMINI_MODEL to a current one"
        return CallError(cause, needs_user=True)
    return CallError(f"Gemini refused the request (HTTP {error.code}): check MAILBOT_GEMINI_API_KEY", needs_user=True)
