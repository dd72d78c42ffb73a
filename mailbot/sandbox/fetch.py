"""The items of IMAP's FETCH answer, in the order that Gmail gives them."""

import re

from mailbot.sandbox.mailbox import SandboxFolder, SandboxMail
from mailbot.sandbox.parts import body_structure, part_section
from mailbot.sandbox.wire import bare_if_possible

_SECTION = re.compile(r"BODY(?P<peek>\.PEEK)?\[(?P<name>.*)\](?:<(?P<start>\d+)\.(?P<length>\d+)>)?")
_HEADER_FIELD = re.compile(rb"^([^\s:]+):.*\n(?:[ \t].*\n)*", re.MULTILINE)


def fetch_items(wanted: list[str], uid: int, mail: SandboxMail, folder: SandboxFolder) -> bytes:
    wanted = [item.upper() for item in wanted]
    sections = [section for item in wanted if (section := _SECTION.fullmatch(item))]
    facts = {
        "X-GM-THRID": mail.gmail_id,
        "X-GM-MSGID": mail.gmail_id,
        "X-GM-LABELS": f"({' '.join(map(bare_if_possible, sorted(mail.labels - {folder.label})))})",
        "UID": uid,
        "RFC822.SIZE": len(mail.raw),
        "INTERNALDATE": f'"{mail.received.astimezone():%d-%b-%Y %H:%M:%S %z}"',
        "FLAGS": f"({' '.join(sorted(mail.flags))})",
    }
    if "BODYSTRUCTURE" in wanted:
        facts["BODYSTRUCTURE"] = body_structure(mail.parsed)
    if unknown := set(wanted) - facts.keys() - {section[0] for section in sections}:
        raise ValueError(f"unknown items {unknown}")
    if not all(section["peek"] for section in sections):
        mail.flags.add("\\Seen")
    answered = [f"{name} {value}".encode() for name, value in facts.items() if name in ("UID", *wanted)]
    return b" ".join([*answered, *(_section_item(section, mail) for section in sections)])


def _section_item(section: re.Match[str], mail: SandboxMail) -> bytes:
    content, name = _section_content(section["name"], mail), f"BODY[{section['name']}]"
    if section["start"]:
        content = content[int(section["start"]) :][: int(section["length"])]
        name += f"<{section['start']}>"
    return f"{name} {{{len(content)}}}\r\n".encode() + content


def _section_content(name: str, mail: SandboxMail) -> bytes:
    if name[:1].isdigit():
        return part_section(mail.parsed, name)
    header, blank_line, text = mail.raw.partition(b"\r\n\r\n")
    if name.startswith("HEADER.FIELDS ("):
        names = re.findall(rb"[\w-]+", name.partition("(")[2].encode())
        fields = _HEADER_FIELD.finditer(header + b"\r\n")
        return b"".join(field[0] for field in fields if field[1].upper() in names) + b"\r\n"
    return {"": mail.raw, "HEADER": header + blank_line, "TEXT": text}[name]
