"""The courier in the sidebar. Without credentials, there is none of it."""

from dataclasses import dataclass
from datetime import UTC, datetime

from mailbot.accounts.account import Account
from mailbot.courier.parcel import GONE
from mailbot.domain.card import Card
from mailbot.domain.pickup import HOME, shown_job
from mailbot.views.card import Button
from mailbot.views.pickup import JobView


@dataclass(frozen=True)
class PlaceRow:
    name: str
    address: str
    forget: str  # the command that removes it


@dataclass(frozen=True)
class CourierBox:
    message: str
    lines: tuple[str, ...]
    links: list[dict[str, str]]
    buttons: list[Button]
    needs_places: bool = False


def place_rows(account: Account) -> list[PlaceRow] | None:
    if not account.settings.has_courier:
        return None
    places = account.courier_secrets.places().values()
    return [PlaceRow(each.name, f"{each.address}, {each.phone}", f"place {each.name} forget") for each in places]


def courier_box(account: Account, card: Card) -> CourierBox | None:
    if not account.settings.has_courier:
        return None
    now, places = datetime.now(UTC), account.courier_secrets.places()
    job = shown_job(account.courier_jobs.about(card.all_refs), now)
    can_ask = card.status not in GONE and not (job and job.is_live)
    ends = [place for name, place in places.items() if name != HOME and HOME in places and can_ask]
    asking = [Button(f"Get a quote to {end.name}", f"pickup {card.code} to {end.name}") for end in ends]
    if job:
        view = JobView(account, job, card, now)
        links = [{"label": link.label, "url": link.url, "host": link.host} for link in view.links]
        return CourierBox(view.message, view.details, links, [*view.buttons, *asking])
    if not can_ask or card.partial:
        return None
    return CourierBox("A courier can take it to a drop-off place. A quote books nothing.", (), [], asking, not ends)
