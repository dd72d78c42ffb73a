"""What each folder is for, and which ones to read."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

LABEL = "Return soon"


class Role(Enum):
    """In the order of reading."""

    PURCHASES = auto()  # the user files receipts here, so all of it is read
    ALL = auto()
    INBOX = auto()
    ORDINARY = auto()
    SENT = auto()
    FORBIDDEN = auto()  # Spam, Trash and Drafts
    VIEW = auto()  # it only shows mail that lies elsewhere


@dataclass(frozen=True)
class Folder:
    name: str
    role: Role


_BY_FLAG = {
    b"\\junk": Role.FORBIDDEN,
    b"\\trash": Role.FORBIDDEN,
    b"\\drafts": Role.FORBIDDEN,
    b"\\sent": Role.SENT,
    b"\\all": Role.ALL,
    b"\\flagged": Role.VIEW,
    b"\\important": Role.VIEW,
}
# Mail apps make folders of their own, without a flag, beside those of the server.
_FORBIDDEN_NAMES = {
    *("spam", "junk", "junk mail", "junk email", "junk e-mail", "bulk", "bulk mail", "spamverdacht", "junk-e-mail"),
    *("indésirables", "courrier indésirable", "correo no deseado", "posta indesiderata", "ongewenste e-mail"),
    *("trash", "bin", "deleted", "deleted items", "deleted messages", "papierkorb", "gelöscht", "gelöschte elemente"),
    *("corbeille", "éléments supprimés", "papelera", "elementos eliminados", "cestino", "posta eliminata"),
    *("prullenbak", "prullenmand", "verwijderde items"),
    *("drafts", "draft", "entwürfe", "brouillons", "borradores", "bozze", "concepten"),
}
_SENT_NAMES = {
    *("sent", "sent messages", "sent items", "sent mail", "gesendet", "gesendete elemente", "gesendete objekte"),
    *("envoyés", "éléments envoyés", "messages envoyés", "enviados", "elementos enviados"),
    *("inviata", "inviati", "posta inviata", "verzonden", "verzonden items"),
}


def folders_from(listing: Iterable[tuple[tuple[bytes, ...], bytes | None, str]]) -> list[Folder]:
    """From the answer to LIST. What lies inside Spam, Trash or Drafts is forbidden too."""
    roles: dict[tuple[str, ...], Role] = {}
    folders = []
    for flags, delimiter, name in sorted(listing, key=lambda entry: entry[2]):
        lowered = {flag.lower() for flag in flags}
        path = tuple(name.casefold().split(delimiter.decode())) if delimiter else (name.casefold(),)
        roles[path] = Role.FORBIDDEN if roles.get(path[:-1]) is Role.FORBIDDEN else _role(lowered, path)
        if lowered.isdisjoint({b"\\noselect", b"\\nonexistent"}):
            folders.append(Folder(name, roles[path]))
    return sorted(folders, key=lambda folder: folder.role.value)


def to_read(folders: list[Folder]) -> list[Folder]:
    """An All folder stands for the ordinary ones, but does not tell what was sent or filed under Purchases."""
    covered = (Role.INBOX, Role.ORDINARY) if having(folders, Role.ALL) else ()
    return [folder for folder in folders if folder.role not in (Role.FORBIDDEN, Role.VIEW, *covered)]


def having(folders: list[Folder], role: Role) -> list[Folder]:
    return [folder for folder in folders if folder.role is role]


def _role(flags: set[bytes], path: tuple[str, ...]) -> Role:
    for flag, role in _BY_FLAG.items():
        if flag in flags:
            return role
    if path[-1] in _FORBIDDEN_NAMES:
        return Role.FORBIDDEN
    if path[-1] == "purchases":
        return Role.PURCHASES
    if path[-1] in _SENT_NAMES and path[:-1] in ((), ("inbox",)):  # a deeper one may be someone else's, shared
        return Role.SENT
    if path == (LABEL.casefold(),):
        return Role.VIEW
    return Role.INBOX if path == ("inbox",) else Role.ORDINARY
