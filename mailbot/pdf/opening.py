"""A mail's reading, with its PDFs opened if the body leaves something out."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from zoneinfo import ZoneInfo

from mailbot.domain.message import Message
from mailbot.reading import limits
from mailbot.reading.invoices.attachments import Pdf, needs_pdfs, pdfs_in
from mailbot.reading.invoices.completion import with_invoices
from mailbot.reading.reader import Examination, examine

CHILD = (sys.executable, "-P", "-m", "mailbot.pdf.child")  # -P: nothing is imported from the current folder


def examine_with_pdfs(mail: Message, zone: ZoneInfo) -> Examination:
    examined = examine(mail.content, zone, mail.received)
    if needs_pdfs(examined) and (files := pdfs_in(mail.content)):
        return with_invoices(examined, [open_pdf(content) for content in files])
    return examined


def open_pdf(content: bytes, seconds: float = limits.MAX_PDF_SECONDS) -> Pdf:
    if len(content) > limits.MAX_PDF_BYTES:
        return Pdf(fault=f"It is past the limit of {limits.MAX_PDF_BYTES:,} bytes.")
    output, pipe = b"", subprocess.PIPE
    with suppress(OSError), subprocess.Popen(CHILD, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        assert child.stdin
        assert child.stdout
        timer = threading.Timer(seconds, child.kill)
        timer.start()
        try:
            child.stdin.write(b"%d\n%b" % (len(content), content))
            child.stdin.flush()  # and left open: the child lives only as long as it is
            output = child.stdout.readline()
        finally:
            timer.cancel()
            child.kill()
    if not output.endswith(b"\n"):
        return Pdf(fault=f"It could not be opened within the limits of {seconds:g} seconds and of memory.")
    answer = json.loads(output)
    return Pdf(tuple(answer.get("pages", ())), bytes.fromhex(answer.get("factur_x", "")), answer.get("fault"))
