"""A shop, and the names that it answers to."""

from dataclasses import dataclass

_COUNTRY_LEVELS = ("co", "com", "net", "org", "ne", "or")  # as in .co.uk


@dataclass(frozen=True)
class Shop:
    name: str
    domain: str | None = None

    @property
    def key(self) -> str:
        """What a decision about it is stored against."""
        return self.domain or self.name

    def answers_to(self, text: str) -> bool:
        return shop_handle(text) in shop_handles(self.domain, self.name)

    def succeeds(self, former: "Shop") -> bool:
        """Whether it is the shop that went by a platform's domain or a mail-only one, now under its own."""
        if not (self.domain and former.domain and shop_handle(self.name) == shop_handle(former.name)):
            return False
        label, _, ending = former.domain.partition(".")
        is_under_a_platform = "." in ending and ending.partition(".")[0] not in _COUNTRY_LEVELS
        old, new = shop_handle(label), shop_handle(self.domain.partition(".")[0])
        old_fit = 0 if is_under_a_platform else self._fit(old)
        # Two domains that fit the name equally may be two shops, unless one is the other with a word added.
        return self._fit(new) > old_fit or (self._fit(new) == old_fit == 1 and new != old and new in old)

    def _fit(self, label: str) -> int:
        """2 if a domain's label is all or a part of the name, 1 if it has a word of it, else 0."""
        if label in shop_handle(self.name):
            return 2
        return any(word[2:] and word in label for word in map(shop_handle, self.name.split()))


def shop_handle(name: str) -> str:
    """What is left of a shop's name or domain without case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def shop_handles(domain: str | None, name: str) -> list[str]:
    """The handles that a shop answers to, the most exact first."""
    names = [domain, name, domain.partition(".")[0]] if domain else [name]
    return [shop_handle(each) for each in names]
