"""The public routes under /api."""

from collections import Counter
from datetime import UTC, datetime
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query

from mailbot.commands.run import run_commands
from mailbot.domain.card import Status
from mailbot.orders.totals import totals_of
from mailbot.web import schemas
from mailbot.web.guard import Caller
from mailbot.web.search import matching, one_card
from mailbot.web.worker_state import WorkerState, faults_of, worker_state

routes = APIRouter(prefix="/api", responses={"4XX": {"model": schemas.Refusal}})


@routes.get("/orders")
def list_orders(
    account: Caller,
    status: Annotated[list[Status] | None, Query(description="Repeat it to allow several.")] = None,
    alertable: bool | None = None,
    q: Annotated[str, Query(max_length=200, description="Words from the shop, items, numbers or note.")] = "",
) -> schemas.OrderList:
    """Every order, closed ones too, newest purchase first."""
    cards = matching(account.cards(account.today()), q)
    return schemas.OrderList(
        orders=[card for card in cards if card.status in (status or Status) and alertable in (None, card.alertable)]
    )


@routes.get("/orders/{order:path}")
def show_order(
    account: Caller, order: Annotated[str, Path(description="Its `order_key`, `code` or `order_id`.")]
) -> schemas.OrderDetail:
    """One order with its evidence, timeline and mails."""
    return schemas.OrderDetail.model_validate(one_card(account, order, account.today()), from_attributes=True)


@routes.post("/commands")
def send_commands(account: Caller, commands: schemas.Commands) -> schemas.CommandAnswer:
    """Runs reply commands. A line that is not carried out still gives 200, with `ok` false."""
    answer = run_commands(account, commands.text, account.today())
    results = [schemas.CommandResult.model_validate(vars(each) | {"orders": each.cards}) for each in answer.results]
    return schemas.CommandAnswer(ok=answer.ok, text=answer.text, results=results)


@routes.post("/scan", status_code=HTTPStatus.ACCEPTED)
def request_scan(account: Caller) -> schemas.Health:
    """Asks the worker to look for new mail now. One that is stopped does so when it starts."""
    state = worker_state(account, datetime.now(UTC))
    if state is WorkerState.NOT_CONNECTED:
        raise HTTPException(HTTPStatus.CONFLICT, "No mailbox is connected. Run `mailbot login`.")
    account.request_scan()
    return schemas.Health(ok=state.is_healthy, worker=state)


@routes.get("/status")
def show_status(account: Caller) -> schemas.AccountStatus:
    """Counts, sums, and how the account's worker is doing."""
    now = datetime.now(UTC)
    cards = account.cards(account.today(now))
    statuses = Counter(card.status for card in cards)
    return schemas.AccountStatus(
        account=account.address,
        worker=worker_state(account, now),
        last_scan=account.health.activity().last_scan_at,
        problems=faults_of(account),
        orders={status: statuses[status] for status in Status},
        urgent=sum(card.is_urgent for card in cards),
        money=schemas.Money(**vars(totals_of(cards))),
    )
