"""Debian's Dovecot as a test server: IMAP that nobody here wrote."""

import grp
import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from string import Template

from mailbot.sandbox.loopback import free_port
from tests.mails import OWNER
from tests.programs import need
from tests.servers.base import MailServer, Stored, same_mail
from tests.servers.unprivileged import server_user

KEYWORD = b"Return_soon"
_TEMPLATE = Template(Path(__file__).with_name("dovecot.conf").read_text())


class Dovecot(MailServer):
    """`folder` comes from `server_folder("dovecot")`. After changing `has_all_mail` or `credentials`, `restart()`."""

    def __init__(self, folder, address=OWNER, *, has_all_mail=True):
        self.program = need("dovecot", "dovecot-imapd")
        super().__init__(folder, address)
        self.folder, self.has_all_mail, self._process = folder, has_all_mail, None
        self.imap_port = self.starttls_port = free_port()
        while self.starttls_port == self.imap_port:  # a port that was just freed can be given out again
            self.starttls_port = free_port()
        self.maildir = folder / "home/Maildir"

    def _configure(self):
        user = server_user("dovecot")
        settings = _TEMPLATE.substitute(
            folder=self.folder,
            user=user.pw_name,
            group=grp.getgrgid(user.pw_gid).gr_name,
            certificate=self.certificate.key_and_chain_file,
            tls_port=self.imap_port,
            starttls_port=self.starttls_port,
            no_all_mail="no" if self.has_all_mail else "yes",
        )
        files = {
            "dovecot.conf": settings,
            "passwords": f"{self.credentials.username}:{{PLAIN}}{self.credentials.password}\n",
            "tokens.conf": f"username_attribute = user\ntokeninfo_url = {self.oauth.url}/whose?token=\n",
            "virtual/All/dovecot-virtual": "*\n-Spam\n-Trash\n  all\n",
        }
        (self.folder / "virtual/All").mkdir(parents=True, exist_ok=True)
        shutil.chown(self.folder / "virtual", user.pw_uid)
        for name, text in files.items():
            (self.folder / name).write_text(text, encoding="utf-8")

    def start_imap(self):
        self._configure()
        self._process = subprocess.Popen([self.program, "-F", "-c", self.folder / "dovecot.conf"], process_group=0)
        give_up = time.monotonic() + 30
        while self._process.poll() is None and time.monotonic() < give_up:
            with suppress(ConnectionError), self.imap():
                return
            time.sleep(0.05)
        raise RuntimeError("Dovecot did not start")

    def stop_imap(self):
        if self._process:
            with suppress(ProcessLookupError):  # the whole group, as sessions outlive their master
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None
            (self.folder / "sockets/master.pid").unlink(missing_ok=True)

    def deliver(self, raw, folder="INBOX", received=None):
        with self.imap() as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            client.append(folder, raw, msg_time=received)

    def _file(self, raw, folders):
        for folder in folders:
            self.deliver(raw, folder)

    def _each_mail(self):
        """Gives the client too, with the mail's folder selected."""
        with self.imap() as client:
            for flags, _, name in client.list_folders():
                if b"\\Noselect" not in flags and not name.startswith(("Spam", "Trash", "Virtual")):
                    client.select_folder(name)
                    for uid, items in client.fetch(client.search(), ["FLAGS", "BODY.PEEK[]"]).items():
                        yield (
                            client,
                            uid,
                            Stored(items[b"BODY[]"], b"\\Seen" in items[b"FLAGS"], KEYWORD in items[b"FLAGS"]),
                        )

    def mails(self):
        return [mail for _, _, mail in self._each_mail()]

    def delete(self, raw):
        for client, uid, mail in self._each_mail():
            if same_mail(mail.raw, raw):
                client.move([uid], "Trash")

    def change_uid_validity(self):
        self.stop_imap()
        shutil.rmtree(self.folder / "home/virtual", ignore_errors=True)
        for pattern in ("dovecot-uidlist", "dovecot*.index*"):
            for path in self.maildir.rglob(pattern):
                path.unlink()
        time.sleep(1)  # a new UIDVALIDITY is the time in seconds
        self.start_imap()

    @property
    def bodies_fetched(self):
        return self._logged("body_count")

    @property
    def bytes_fetched(self):
        return self._logged("body_bytes")

    def _logged(self, counter):
        """Dovecot logs a session's counts when it has ended. Those of `mails()` are included."""
        give_up = time.monotonic() + 10
        while True:
            log = (self.folder / "log").read_text()
            counts = re.findall(rf"{counter}=(\d+)", log)
            if len(counts) >= log.count(" Login: ") or time.monotonic() > give_up:
                return sum(map(int, counts))
            time.sleep(0.05)
