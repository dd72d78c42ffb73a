"""The words that start a command, and how each is used."""

from dataclasses import dataclass
from enum import StrEnum


class Verb(StrEnum):
    RETURNED = "returned"
    REFUNDED = "refunded"
    KEEP = "keep"
    UNDO = "undo"
    SNOOZE = "snooze"
    DEADLINE = "deadline"
    DELIVERED = "delivered"
    POLICY = "policy"
    NOTE = "note"
    MERGE = "merge"
    ADD = "add"
    IGNORE = "ignore"
    UNIGNORE = "unignore"
    CHECK = "check"
    SHOW = "show"
    LIST = "list"
    PAUSE = "pause"
    RESUME = "resume"
    DIGEST = "digest"
    HELP = "help"


SPELLINGS = {verb.value: verb for verb in Verb} | {
    "sent back": Verb.RETURNED,
    "dismiss": Verb.KEEP,
    "keeping": Verb.KEEP,
    "kept": Verb.KEEP,
    "why": Verb.SHOW,
    "unpause": Verb.RESUME,
}
ONLY_ANSWERING = (Verb.SHOW, Verb.LIST, Verb.HELP)
WITH_FREE_TEXT = (Verb.NOTE, Verb.ADD)
WITHOUT_ARGUMENT = (Verb.LIST, Verb.HELP, Verb.PAUSE, Verb.RESUME)


@dataclass(frozen=True)
class Usage:
    form: str
    effect: str


USAGE = {
    Verb.RETURNED: Usage("returned ORDER [partly]", "you sent it back; I watch for the refund"),
    Verb.REFUNDED: Usage("refunded ORDER", "the money is back"),
    Verb.KEEP: Usage("keep ORDER", "no more reminders for it"),
    Verb.UNDO: Usage("undo [ORDER]", "takes back the last command"),
    Verb.SNOOZE: Usage("snooze ORDER [3 days | DATE]", "out of the digest until then"),
    Verb.DEADLINE: Usage("deadline ORDER DATE", "sets the last day"),
    Verb.DELIVERED: Usage("delivered ORDER [DATE]", "sets the day it arrived"),
    Verb.POLICY: Usage(
        "policy SHOP 45 days [from delivery | shipping | order]", "a shop's window; policy SHOP forget removes it"
    ),
    Verb.NOTE: Usage("note ORDER TEXT", "keeps a note; note ORDER forget removes it"),
    Verb.MERGE: Usage("merge ORDER ORDER", "joins two cards"),
    Verb.ADD: Usage("add SHOP, ITEM[, PRICE][, by DATE]", "a purchase that sent no mail"),
    Verb.IGNORE: Usage("ignore SHOP", "no cards for that shop"),
    Verb.UNIGNORE: Usage("unignore SHOP", "brings them back"),
    Verb.CHECK: Usage("check ORDER", "reads its mail again for a return policy"),
    Verb.SHOW: Usage("show ORDER", "the whole card, with its evidence"),
    Verb.LIST: Usage("list", "every open order"),
    Verb.PAUSE: Usage("pause", "stops the digest"),
    Verb.RESUME: Usage("resume", "starts it again"),
    Verb.DIGEST: Usage("digest 7am", "sets its time"),
    Verb.HELP: Usage("help", "this list"),
}
