"""Logging in with a password."""

import re
from collections.abc import Iterator

from mailbot.mail.faults import LoginRefusedError, Protocol
from mailbot.mail.login import Login
from mailbot.mail.providers import is_microsoft, is_microsoft_host

_IN_GROUPS_OF_FOUR = re.compile(r"\w{4}(?:\s+\w{4}){3}")  # as Google shows an app password


class PasswordLogin(Login):
    name, is_oauth = "password", False

    def secrets(self) -> Iterator[str]:
        if self.settings.password:
            typed = self.settings.password.get_secret_value()
            if _IN_GROUPS_OF_FOUR.fullmatch(typed.strip()):
                yield "".join(typed.split())
            yield typed

    def refusal(self, protocol: Protocol, server: str) -> LoginRefusedError:
        if is_microsoft(self.settings.address or "") or is_microsoft_host(self.settings.imap_host):
            return LoginRefusedError(
                "Microsoft takes no passwords from mail programs: unset MAILBOT_PASSWORD, and run `mailbot login`."
            )
        return LoginRefusedError(f"The {server} refused the password: run `mailbot login` with a new app password.")

    def end(self) -> str:
        return "Delete its app password too; for Gmail, at https://myaccount.google.com/apppasswords."
