"""Which model the settings choose. A back end is imported at its first call, since both are slow to load."""

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Literal

from mailbot.settings import Settings

if TYPE_CHECKING:
    from mailbot.llm.calls import ModelReply


@dataclass(frozen=True)
class Model:
    backend: Literal["gemini", "local"]
    name: str
    daily_calls: int
    budget_setting: str
    pause: timedelta  # after a failure


def model_of(settings: Settings) -> Model:
    """For settings that use one. The local server wins, and Gemini never stands in for it."""
    budget = settings.gemini_daily_calls, "MAILBOT_GEMINI_DAILY_CALLS"
    if not settings.llm_base_url:
        return Model("gemini", settings.gemini_model, *budget, timedelta(minutes=15))
    if settings.llm_daily_calls is not None:
        budget = settings.llm_daily_calls, "MAILBOT_LLM_DAILY_CALLS"
    return Model("local", settings.llm_model or "unnamed", *budget, timedelta(minutes=5))


def call(prompt: str, settings: Settings) -> "ModelReply":
    if settings.llm_base_url:
        from mailbot.llm import local

        return local.call(prompt, settings)
    from mailbot.llm import gemini

    return gemini.call(prompt, settings)


def notes_on(settings: Settings) -> list[str]:
    """What a user may not expect of these settings."""
    notes = []
    if settings.llm_base_url and settings.gemini_api_key:
        notes.append(
            "Both MAILBOT_LLM_BASE_URL and MAILBOT_GEMINI_API_KEY are set: the local model is used, and Gemini is not."
        )
    if settings.llm_model and not settings.llm_base_url:
        used = "Gemini is used" if settings.gemini_api_key else "no model is used"
        notes.append(f"MAILBOT_LLM_MODEL does nothing without MAILBOT_LLM_BASE_URL, so {used}.")
    if settings.llm_base_url and (settings.llm_model or "").endswith((":cloud", "-cloud")):
        notes.append("MAILBOT_LLM_MODEL names one of Ollama's cloud models, so extracts of mail leave this machine.")
    return notes
