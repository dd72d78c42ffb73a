"""A shop, and the names that it answers to."""

from dataclasses import dataclass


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


def shop_handle(name: str) -> str:
    """What is left of a shop's name or domain without case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def shop_handles(domain: str | None, name: str) -> list[str]:
    """The handles that a shop answers to, the most exact first."""
    names = [domain, name, domain.partition(".")[0]] if domain else [name]
    return [shop_handle(each) for each in names]
