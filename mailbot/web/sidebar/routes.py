"""The sidebar's own routes. They change with the extension."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Body

from mailbot.commands.answer import Result
from mailbot.web.guard import Caller
from mailbot.web.search import one_card
from mailbot.web.sidebar.changes import take_back
from mailbot.web.sidebar.detail import Detail, detail_of
from mailbot.web.sidebar.lists import Lists, lists_of
from mailbot.web.sidebar.refunds import add_typed_refund
from mailbot.web.sidebar.shops import ShopChoices, shop_choices
from mailbot.web.sidebar.summary import Summary, summary_at

routes = APIRouter(prefix="/api/sidebar", include_in_schema=False)

Word = Annotated[str, Body(embed=True, max_length=100)]
_SHOWN = {"done", "message", "undo"}


@routes.get("/summary")
def show_summary(account: Caller) -> Summary:
    return summary_at(account, datetime.now(UTC))


@routes.get("/lists")
def show_lists(account: Caller) -> Lists:
    return lists_of(account, account.today())


@routes.get("/shops")
def show_shops(account: Caller, host: str) -> ShopChoices:
    return shop_choices(account, host, account.today())


@routes.get("/orders/{key}")
def show_detail(account: Caller, key: str) -> Detail:
    today = account.today()
    return detail_of(account, one_card(account, key, today), today)


@routes.post("/orders/{key}/undo", response_model_include=_SHOWN)
def undo_change(account: Caller, key: str, change: Word) -> Result:
    return take_back(account, one_card(account, key, account.today()), change)


@routes.post("/orders/{key}/refunds", response_model_include=_SHOWN)
def add_refund(account: Caller, key: str, typed: Word) -> Result:
    today = account.today()
    return add_typed_refund(account, one_card(account, key, today), typed, today)
