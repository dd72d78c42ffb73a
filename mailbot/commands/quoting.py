"""What the owner typed in a reply, without the quoted mail and the signature."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mailbot.commands.parsing import has_paste
from mailbot.views.links import BOT_NAME

_MOST_HTML = 1_000_000  # characters; what was typed comes first
_MOST_TAGS = 5_000  # building a tree takes quadratic time when they are all nested
_LONGEST_ATTRIBUTION = 400
_WRAPPED_AT = 60
_COLONS = (":", "：")

_QUOTE_BEGINS = re.compile(
    r"[>|]|--$|-{2,} ?\w.{0,60}-{2,}$|[-_]{5,}$"
    r"|\*?(?:From|Von|De|Da|Van) ?:"
    rf"|\*?(?-i:{BOT_NAME})\*?(?:$| ?[^\w\s,:]| key )"
    rf"|[^:：]{{2,12}}[:：]\*? ?\"?(?-i:{BOT_NAME})\b"  # "From:", in any language
    r"|Begin forwarded message",
    re.IGNORECASE,
)
_WROTE = re.compile(r"\b(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|geschreven)\b", re.IGNORECASE)
_DATED_OPENING = re.compile(r"(?:On|Am|Le|El|Il|Op) .*\d")
_YEAR_AND_TIME = re.compile(r"(?=.*20\d\d).*\d:\d\d")
_APP_SIGNATURE = re.compile(
    r"(?:sent (?:from|with|via|using)|get outlook|von meinem|gesendet (?:von|mit)|diese nachricht wurde von"
    r"|envoyé (?:de|depuis|à partir|avec)|obtenir outlook|télécharger outlook|enviado (?:desde|con)|obtener outlook"
    r"|inviato (?:da|dal|con)|ottieni outlook|scarica outlook|verstuurd (?:vanaf|met)|verzonden (?:vanaf|vanuit|met)"
    r"|outlook (?:für|voor|for)|skickat från|hämta outlook|sendt fra|wysłane z|enviado do)\b"
    r"|.{0,30}(?:から送信|を入手)$",
    re.IGNORECASE,
)

_APP_QUOTES = (
    "blockquote[type=cite], .gmail_quote, .gmail_signature, .yahoo_quoted, .protonmail_quote, .moz-cite-prefix,"
    ".moz-signature, #divRplyFwdMsg, #OLK_SRC_BODY_SECTION, #Signature, #return-watch"
)
_ANY_QUOTES = f"{_APP_QUOTES}, blockquote, hr, div[style*='border-top']"
_QUOTED_HEADER = re.compile(r"\*?(?:From|Von|De|Da|Van) ?:.*@")
_BLOCKS = frozenset({"br", "div", "p", "li", "tr", "table", "pre", "h1", "h2", "h3", "h4"})


def typed_text(plain: str, html: str, *, sender_name: str = "", is_flowed: bool = False) -> str:
    if is_flowed:
        plain = re.sub(rf"(?m)^([^>\r\n].{{{_WRAPPED_AT},}} )\r?\n(?=[^>\r\n])", r"\1", plain)
    from_plain, from_html = _above_quote(plain), _above_quote(_html_above_quote(html, _ANY_QUOTES))
    # Apps wrap long lines in the plain part only, so the HTML part knows where the owner ended a line.
    is_the_same = from_plain.split() in ([], from_html.split()) or _runs_together(from_plain, from_html)
    typed = _above_name(from_html if is_the_same else from_plain, sender_name)
    return _with_whole_page(plain, html) or typed if has_paste(typed) else typed


def _runs_together(plain: str, html: str) -> bool:
    """Samsung Email leaves the line breaks out of its plain part."""
    words = html.split()
    return bool(words) and "".join(plain.split()).startswith("".join(words)) and plain.split()[: len(words)] != words


def _with_whole_page(plain: str, html: str) -> str | None:
    """A pasted page has rules, boxes and names of its own, so only the sure signs of a quoted mail end it."""
    is_cut_short = len(html) > _MOST_HTML or html.count("<") > _MOST_TAGS
    texts = [plain, _html_above_quote(html, _APP_QUOTES)]
    for text in texts if is_cut_short else reversed(texts):
        lines = text.splitlines()
        end = next((place for place, line in enumerate(lines) if _ends_the_page(line.strip())), len(lines))
        if has_paste(whole := "\n".join(line for line in lines[:end] if not line.startswith(">"))):
            return whole
    return None


def _ends_the_page(line: str) -> bool:
    is_attribution = line.endswith(":") and len(line) < _LONGEST_ATTRIBUTION and _WROTE.search(line)
    is_the_bots = line.lstrip(">|* ").startswith(BOT_NAME)
    return bool(is_attribution or is_the_bots or line == "--" or _QUOTED_HEADER.match(line))


def _above_name(text: str, name: str) -> str:
    """A line with only the sender's name opens a signature."""
    lines, names = text.splitlines(), {name.casefold(), *name.casefold().split()[:1]} - {""}
    signed = (place for place, line in enumerate(lines) if place and line.lstrip("-–—/ ").casefold() in names)
    return "\n".join(lines[: next(signed, None)])


def _above_quote(text: str) -> str:
    lines = [" ".join(line.replace("\ufeff", "").split()) for line in text.splitlines()]
    end = next((place for place, line in enumerate(lines) if _QUOTE_BEGINS.match(line)), len(lines))
    end = next((place for place in range(end) if _is_attribution(lines[place : place + 3])), end)
    return "\n".join(line for line in lines[:end] if not _APP_SIGNATURE.match(line)).strip()


def _is_attribution(lines: list[str]) -> bool:
    """Whether "On …, Sam wrote:" starts at the first line. It may wrap, and be in any language."""
    first = lines[0][:_LONGEST_ATTRIBUTION]
    if first.endswith(_COLONS) and (_WROTE.search(first) or "@" in first):
        return True
    is_dated = _DATED_OPENING.match(first) or _YEAR_AND_TIME.match(first)
    return bool(is_dated) and any(line.endswith(_COLONS) for line in lines)


def _html_above_quote(html: str, quotes: str) -> str:
    tree = LexborHTMLParser("<".join(html[:_MOST_HTML].split("<", _MOST_TAGS + 1)[: _MOST_TAGS + 1]))
    tree.strip_tags(["head", "style", "script"])
    quote = tree.css_first(quotes)
    return "".join(_texts(tree.body, quote.mem_id if quote else None)) if tree.body else ""


def _texts(root: LexborNode, stop: int | None) -> Iterator[str]:
    pending: list[LexborNode | str] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            yield node
        elif node.mem_id == stop:
            return
        elif node.is_text_node:
            text = node.text_content or ""
            yield text if node.parent and node.parent.tag == "pre" else re.sub(r"\s+", " ", text)
        else:
            edge = "\n" if node.tag in _BLOCKS else ""
            pending += ["\t" if node.tag in ("td", "th") else edge, *reversed(list(node.iter(include_text=True))), edge]
