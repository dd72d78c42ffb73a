"""Having systemd or launchd start the worker for this user."""

import os
import plistlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pydantic import SecretStr

from mailbot.errors import MailbotError
from mailbot.settings import CONNECTION, Settings
from mailbot.wording import one_line

# With -P, a folder named mailbot in the working directory cannot pass for the package.
_COMMAND = [sys.executable, "-P", "-m", "mailbot", "run"]
_RESTART_SECONDS = 30
_UNIT = """\
[Unit]
Description=Return Watch

[Service]
ExecStart={command}
{environment}
Restart=always
RestartSec={restart_seconds}

[Install]
WantedBy=default.target
"""


class Systemd:
    name = "mailbot.service"

    def __init__(self) -> None:
        self.file = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "systemd/user" / self.name

    def install(self, variables: dict[str, str]) -> str:
        """Gives advice for the user."""
        unit = _UNIT.format(
            command=" ".join(map(_unit_word, _COMMAND)),
            environment="\n".join(f"Environment={_unit_word(f'{name}={value}')}" for name, value in variables.items()),
            restart_seconds=_RESTART_SECONDS,
        )
        _write(self.file, unit.encode())
        _run("systemctl", "--user", "daemon-reload")
        _run("systemctl", "--user", "enable", self.name)
        _run("systemctl", "--user", "restart", self.name)
        return (
            "Its log: journalctl --user -u mailbot\n"
            "On a server, `loginctl enable-linger` keeps it running while you are logged out."
        )

    def remove(self) -> None:
        _run("systemctl", "--user", "disable", "--now", self.name)
        self.file.unlink()
        _run("systemctl", "--user", "daemon-reload")


class Launchd:
    name = "local.mailbot"

    def __init__(self) -> None:
        self.file = Path.home() / "Library/LaunchAgents" / f"{self.name}.plist"
        self._log, self._domain = Path.home() / "Library/Logs/mailbot.log", f"gui/{os.getuid()}"

    def install(self, variables: dict[str, str]) -> str:
        """Gives advice for the user."""
        agent = {
            "Label": self.name,
            "ProgramArguments": _COMMAND,
            "EnvironmentVariables": variables,
            "RunAtLoad": True,
            "KeepAlive": True,
            "ThrottleInterval": _RESTART_SECONDS,
            "StandardErrorPath": str(self._log),
        }
        self._stop()
        _write(self.file, plistlib.dumps(agent))
        _run("launchctl", "bootstrap", self._domain, str(self.file))
        return f"Its log: {self._log}"

    def remove(self) -> None:
        self._stop()
        self.file.unlink()

    def _stop(self) -> None:
        """It fails when the agent is not loaded, which is as good."""
        subprocess.run(["launchctl", "bootout", f"{self._domain}/{self.name}"], capture_output=True, check=False)


def service_manager() -> Systemd | Launchd:
    if shutil.which("launchctl"):
        return Launchd()
    if shutil.which("systemctl"):
        return Systemd()
    raise MailbotError(
        "This machine has neither systemd nor launchd: schedule `mailbot run --once` for every few minutes."
    )


def shell_settings(settings: Settings) -> tuple[dict[str, str], list[str]]:
    """This shell's variables that the service gets, and the names of those that must not lie in its file."""
    carried, withheld = {"MAILBOT_HOME": str(settings.home)}, []
    for name, value in settings:
        if name != "home" and (text := os.environ.get(variable := f"MAILBOT_{name.upper()}")):
            if isinstance(value, SecretStr):
                withheld.append(variable)
            elif name not in (*CONNECTION, "address"):  # these belong to a login
                carried[variable] = text
    return carried, withheld + (["DATABASE_URL"] if os.environ.get("DATABASE_URL") else [])


def _unit_word(text: str) -> str:
    """Quoted as systemd.syntax(7) wants it, with % kept from being a specifier."""
    if re.fullmatch(r"[\w/.=-]+", text):
        return text
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("%", "%%")
    return f'"{escaped}"'


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)


def _run(*command: str) -> None:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise MailbotError(
            f"`{' '.join(command)}` failed ({one_line(done.stderr)}): "
            "try again in your own login session, without sudo, or run `mailbot run` yourself."
        )
