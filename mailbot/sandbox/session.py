"""One IMAP connection, answered as Gmail answers it."""

import base64
import select
import ssl
from collections.abc import Callable

from mailbot.sandbox.credentials import BAD_TOKEN, Credentials
from mailbot.sandbox.mailbox import SandboxMailbox
from mailbot.sandbox.selection import Selection
from mailbot.sandbox.wire import CommandError, Token, decoded_name, quoted, read_command

_ALWAYS = "IMAP4rev1 UNSELECT IDLE CHILDREN X-GM-EXT-1"
_BEFORE_LOGIN = f"{_ALWAYS} SASL-IR AUTH=XOAUTH2 AUTH=PLAIN"
_AFTER_LOGIN = f"{_ALWAYS} LITERAL- SPECIAL-USE"
_IDLE_POLL_SECONDS = 0.05


class Session:
    def __init__(self, connection: ssl.SSLSocket, mailbox: SandboxMailbox, credentials: Credentials) -> None:
        self.connection, self.mailbox, self.credentials = connection, mailbox, credentials
        self.incoming = connection.makefile("rb")
        self.is_logged_in, self.is_over = False, False
        self.selection: Selection | None = None

    def serve(self) -> None:
        self.send("* OK Gimap ready for requests from 127.0.0.1")
        with self.incoming:
            while not self.is_over and (line := self.incoming.readline()):
                tag, _, command = line.partition(b" ")
                self.send(tag + b" " + self._answer(command).encode())

    def send(self, line: str | bytes) -> None:
        self.connection.sendall((line.encode() if isinstance(line, str) else line) + b"\r\n")

    def _answer(self, line: bytes) -> str:
        try:
            name, *arguments = read_command(line, self._read_literal)
            by_uid = str(name).upper() == "UID"
            return self.run(f"UID {arguments.pop(0)}".upper() if by_uid else str(name).upper(), arguments)
        except CommandError as refusal:
            return str(refusal)
        except (ValueError, LookupError, TypeError):
            return "BAD Could not parse command"

    def _read_literal(self, size: int, must_ask: bool) -> bytes:
        if must_ask:
            self.send("+ go ahead")
        return self.incoming.read(size) + self.incoming.readline()

    def run(self, name: str, arguments: list[Token]) -> str:
        """Carries out one command and gives its tagged answer."""
        commands = self._commands()
        if name not in commands:
            return "BAD Unknown command"
        outcome = commands[name](*arguments)
        self._report_changes()
        return f"OK {outcome or 'Success'}"

    def _commands(self) -> dict[str, Callable[..., str | None]]:
        commands: dict[str, Callable[..., str | None]]
        commands = {"CAPABILITY": self._capability, "NOOP": lambda: None, "LOGOUT": self._logout}
        if not self.is_logged_in:
            return commands | {"LOGIN": self._login, "AUTHENTICATE": self._authenticate}
        commands |= {"LIST": self._list, "STATUS": self._status, "CREATE": self._create, "IDLE": self._idle}
        commands |= {"SELECT": self._select, "EXAMINE": lambda name: self._select(name, read_only=True)}
        if selection := self.selection:
            commands |= {"UID SEARCH": selection.search, "UID FETCH": selection.fetch, "UID STORE": selection.store}
            commands |= {"UNSELECT": self._unselect, "CLOSE": self._unselect}
        return commands

    def _report_changes(self) -> None:
        if self.selection:
            self.selection.catch_up()

    def _capability(self) -> None:
        self.send(f"* CAPABILITY {_AFTER_LOGIN if self.is_logged_in else _BEFORE_LOGIN}")

    def _logout(self) -> str:
        self.send("* BYE LOGOUT Requested")
        self.is_over, self.selection = True, None
        return "73 good day (Success)"

    def _login(self, username: str, password: str) -> str:
        return self._admit(self.credentials.accepts_password(username, password))

    def _authenticate(self, mechanism: str, first_offer: str = "") -> str:
        offer = base64.b64decode(first_offer or self._challenge(b""))
        if mechanism.upper() == "PLAIN":
            return self._login(*offer.decode().split("\0")[1:])
        if not (is_accepted := self.credentials.accepts_xoauth2(offer)):
            self._challenge(BAD_TOKEN)
        return self._admit(is_accepted)

    def _challenge(self, text: bytes) -> bytes:
        self.send(b"+ " + text)
        return self.incoming.readline()

    def _admit(self, is_accepted: bool) -> str:
        if not is_accepted:
            raise CommandError("NO [AUTHENTICATIONFAILED] Invalid credentials (Failure)")
        self.is_logged_in = True
        self._capability()
        return f"{self.credentials.username} authenticated (Success)"

    def _list(self, _reference: str, pattern: str) -> None:
        if pattern == "*":
            self.send('* LIST (\\HasChildren \\Noselect) "/" "[Gmail]"')
        for folder in self.mailbox.listed():
            if pattern == "*" or decoded_name(pattern) == folder.name:
                attributes = " ".join(sorted(filter(None, ["\\HasNoChildren", folder.special_use])))
                self.send(f'* LIST ({attributes}) "/" {quoted(folder.name)}')

    def _create(self, name: str) -> None:
        self.mailbox.create_label(decoded_name(name))

    def _open(self, name: str, *, read_only: bool) -> Selection:
        for folder in self.mailbox.listed():
            if folder.name.lower() == decoded_name(name).lower():
                return Selection(self.mailbox, folder, self.send, read_only=read_only)
        raise CommandError(f"NO [NONEXISTENT] Unknown Mailbox: {name} (Failure)")

    def _status(self, name: str, items: list[str]) -> None:
        self._open(name, read_only=True).report_status(items)

    def _select(self, name: str, *, read_only: bool = False) -> str:
        self._unselect()  # also when the new folder does not exist
        self.selection = self._open(name, read_only=read_only)
        self.selection.describe()
        return f"[{'READ-ONLY' if read_only else 'READ-WRITE'}] {name} selected. (Success)"

    def _unselect(self) -> None:
        self.selection = None

    def _idle(self) -> str:
        self.send("+ idling")
        while not select.select([self.connection], [], [], _IDLE_POLL_SECONDS)[0]:
            self._report_changes()
        self.incoming.readline()
        return "IDLE terminated (Success)"
