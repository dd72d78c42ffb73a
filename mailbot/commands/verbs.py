"""The words that start a command, and how each is used."""

from dataclasses import dataclass
from enum import StrEnum


class Verb(StrEnum):
    RETURNED = "returned"
    RETURN = "return"
    EXCHANGED = "exchanged"
    REFUNDED = "refunded"
    CHASE = "chase"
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
    ASK = "ask"
    PLACE = "place"
    PICKUP = "pickup"
    CONFIRM = "confirm"
    CANCEL_PICKUP = "cancel pickup"
    SHOW = "show"
    LIST = "list"
    PAUSE = "pause"
    RESUME = "resume"
    DIGEST = "digest"
    HELP = "help"


SPELLINGS = {verb.value: verb for verb in Verb} | {
    "sent back": Verb.RETURNED,
    "send back": Verb.RETURN,
    "returning": Verb.RETURN,
    "swapped": Verb.EXCHANGED,
    "dismiss": Verb.KEEP,
    "keeping": Verb.KEEP,
    "kept": Verb.KEEP,
    **{f"{verb} a note {to}": Verb.NOTE for verb in ("add", "make") for to in ("to", "on", "for")},
    "why": Verb.SHOW,
    "unpause": Verb.RESUME,
    "places": Verb.PLACE,
    **dict.fromkeys(("pick up", "pick-up"), Verb.PICKUP),
    **{
        f"cancel {article}{noun}": Verb.CANCEL_PICKUP
        for article in ("", "the ", "my ")
        for noun in ("pickup", "pick up", "pick-up", "courier")
    },
}
COURIER_VERBS = (Verb.PLACE, Verb.PICKUP, Verb.CONFIRM, Verb.CANCEL_PICKUP)
ONLY_ANSWERING = (Verb.SHOW, Verb.LIST, Verb.HELP)
WITH_FREE_TEXT = (Verb.NOTE, Verb.ADD, Verb.PLACE)
WITHOUT_ARGUMENT = (Verb.LIST, Verb.HELP, Verb.PAUSE, Verb.RESUME)


@dataclass(frozen=True)
class VerbUsage:
    form: str
    effect: str


USAGE = {
    Verb.RETURNED: VerbUsage("returned ORDER [ITEM | partly]", "you sent it back; I watch for the refund"),
    Verb.RETURN: VerbUsage("return ORDER [ITEM]", "you want to send it back; I say how, and remind you"),
    Verb.EXCHANGED: VerbUsage("exchanged ORDER [ITEM]", "you swapped it, so no money is due"),
    Verb.REFUNDED: VerbUsage("refunded ORDER [AMOUNT]", "the money is back, or that much of it"),
    Verb.CHASE: VerbUsage("chase ORDER", "drafts a mail to the shop about a missing refund"),
    Verb.KEEP: VerbUsage("keep ORDER [ITEM]", "no more reminders for it; keep all SHOP is for a whole shop"),
    Verb.UNDO: VerbUsage("undo [ORDER]", "takes back the last command"),
    Verb.SNOOZE: VerbUsage("snooze ORDER [3 days | DATE]", "out of the digest until then"),
    Verb.DEADLINE: VerbUsage("deadline ORDER DATE", "sets the last day"),
    Verb.DELIVERED: VerbUsage("delivered ORDER [DATE]", "sets the day it arrived"),
    Verb.POLICY: VerbUsage(
        "policy SHOP 45 days [from delivery | shipping | order]",
        "a shop's window; policy SHOP says TEXT reads it from the pasted policy page; policy SHOP forget removes it; "
        "policy default 30 days is for shops that give none",
    ),
    Verb.NOTE: VerbUsage("note ORDER TEXT", "keeps a note; note ORDER forget removes it"),
    Verb.MERGE: VerbUsage("merge ORDER ORDER", "joins two cards"),
    Verb.ADD: VerbUsage("add SHOP, ITEM[, PRICE][, on DATE][, by DATE]", "a purchase that sent no mail"),
    Verb.IGNORE: VerbUsage(
        "ignore SHOP", "no cards for that shop; ignore under $25 sends nothing about cheaper orders"
    ),
    Verb.UNIGNORE: VerbUsage("unignore SHOP", "brings them back"),
    Verb.CHECK: VerbUsage("check ORDER", "reads its mail again for a return policy"),
    Verb.ASK: VerbUsage("ask ORDER", "drafts a question to the shop about the last day"),
    Verb.PLACE: VerbUsage(
        "place NAME: STREET, CITY, STATE ZIP, COUNTRY, PHONE",
        "saves a place for the courier, who collects at home; places lists them; place NAME forget removes one",
    ),
    Verb.PICKUP: VerbUsage("pickup ORDER [to NAME]", "a courier's fee for the return; it books nothing"),
    Verb.CONFIRM: VerbUsage("confirm CODE", "books the courier of that quote, which costs money"),
    Verb.CANCEL_PICKUP: VerbUsage("cancel pickup ORDER", "calls the courier off"),
    Verb.SHOW: VerbUsage("show ORDER", "the whole card, with its evidence"),
    Verb.LIST: VerbUsage("list", "every open order"),
    Verb.PAUSE: VerbUsage("pause", "stops the digest"),
    Verb.RESUME: VerbUsage("resume", "starts it again"),
    Verb.DIGEST: VerbUsage("digest 7am | daily | when needed", "sets its time, or how often it goes"),
    Verb.HELP: VerbUsage("help", "this list"),
}
