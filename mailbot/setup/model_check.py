"""`doctor`'s look at the model. It asks about an invented mail, and spends none of the budget."""

import time

from mailbot.errors import MailbotError
from mailbot.llm.backends import call
from mailbot.llm.calls import CallError, Unusable
from mailbot.settings import Settings

_INVENTED_MAIL = "Subject: Order #1001 confirmed\n\nYou can return your lamp within 30 days of delivery."
_ITS_WINDOW_DAYS = 30


def try_model(settings: Settings) -> str:
    if not settings.llm_base_url:  # a call to Google may cost money
        return f"Gemini ({settings.gemini_model}) is on. It is not called here: `mailbot status` shows how it fares."
    start = time.monotonic()
    try:
        answer = call(_INVENTED_MAIL, settings).answer
    except CallError as error:
        raise MailbotError(f"{error}.") from error
    if isinstance(answer, Unusable):
        raise MailbotError(f"{answer.cause}.")
    works = f"{settings.llm_model} at {settings.llm_base_url} answered in {time.monotonic() - start:.1f} s"
    if answer.return_window_days != _ITS_WINDOW_DAYS:
        return f"{works}, but missed the return window in a plain sentence, so it will add little."
    return f"{works}."
