"""The OpenAI-compatible back end over HTTP: what is sent, and that a failure costs only the answer."""

import json
from datetime import date

import pytest
import time_machine

from mailbot.errors import MailbotError
from mailbot.llm.questions import ModelAnswer
from mailbot.settings import load_settings
from tests.conftest import NOWHERE
from tests.llm.conftest import HANG, chats, serving
from tests.llm.test_queue import CZECH_FIELDS, ODD_WORDING, Impatient, Mailbox, czech, stuck

pytestmark = pytest.mark.slow

FIELDS = {"quote": ODD_WORDING, "return_by_date": "2026-04-02"}
GOOD, LAST_DAY = chats(FIELDS), date(2026, 4, 2)
OTHER_SHOP = "Birch <orders@birch.example>"


def refuses(code, message, kind="server_error"):
    return code, {"error": {"code": code, "message": message, "type": kind}}


@pytest.fixture
def open_mailbox(local, open_accounts, monkeypatch):
    def open_(**settings):
        for name, value in settings.items():
            monkeypatch.setenv(f"MAILBOT_{name.upper()}", str(value))
        return Mailbox(open_accounts().choose(create=True))

    return open_


def test_a_mail_in_a_language_with_no_data_file_becomes_a_card(local, mailbot, tmp_path):
    local.replies = [chats(CZECH_FIELDS)]
    (file := tmp_path / "order.eml").write_bytes(czech("Telefon: +420 601 123 456"))
    shown = json.loads(mailbot("explain", "--json", "--prompt", file).stdout)["gemini_prompt"]
    for _ in range(2):
        mailbot("import", file, env={"MAILBOT_GEMINI_API_KEY": ""})
    (card,) = json.loads(mailbot("orders", "--json").stdout)
    assert (card["order_id"], card["item_summary"], card["amount"]) == ("CZ-77310", "Vlněná bunda", "349.00")
    assert local.prompts == [shown]
    assert "Telefon: [number]" in shown
    assert "Read by a model" in mailbot("show", "CZ-77310").stdout


@pytest.mark.parametrize(("key", "header"), [("", None), ("secret", "Bearer secret")])
def test_the_request_requires_every_field_and_describes_it(open_mailbox, local, key, header):
    open_mailbox(llm_api_key=key).ask(stuck())
    ((path, authorization, body),) = local.requests
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", header, "small")
    assert body["response_format"]["json_schema"]["schema"]["required"] == list(ModelAnswer.model_fields)
    assert all(f"- {name}: " in body["messages"][0]["content"] for name in ModelAnswer.model_fields)


def test_no_proxy_from_the_environment_sees_the_mail(open_mailbox, local, monkeypatch):
    with serving("Authorization", GOOD) as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        open_mailbox().ask(stuck())
    assert (len(local.requests), proxy.requests) == (1, [])


@pytest.mark.parametrize(
    "content",
    [
        f"```json\n{json.dumps(FIELDS)}\n```",
        f'<think>Perhaps {{"quote": null}}?</think>\nHere it is: {json.dumps(FIELDS)}',
        FIELDS | {"order_id": 48213, "total": 120.5, "confidence": "high"},
    ],
)
def test_an_answer_from_a_server_that_enforces_no_schema_is_read(open_mailbox, local, content):
    local.replies = [chats(content)]
    assert open_mailbox().ask(stuck())[0].return_by_date == LAST_DAY


@pytest.mark.parametrize(
    "fields",
    [
        FIELDS | {"return_by_date": "2026-04-20"},
        {"quote": "You may return items until 30 April 2026.", "return_by_date": "2026-04-30"},
        {"quote": ODD_WORDING, "return_window_days": -(10**30), "total": "NaN", "item": "\0\0\0"},
        {"quote": "", "return_by_date": "soon", "total": "1e999999", "order_id": "9" * 5000},
    ],
)
def test_what_is_not_written_in_the_mail_changes_no_card(open_mailbox, local, fields):
    local.replies, mailbox = [chats(fields)], open_mailbox()
    assert mailbox.receive(stuck()) == mailbox.ask()
    assert local.requests


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        (chats(FIELDS, finish="length"), "cut off"),
        (chats("", finish="length"), "cut off"),
        (chats(None), "not in the form"),
        (chats("Happy to help!"), "not in the form"),
        (chats({"return_window_days": "a month or so"}), "not in the form"),
        (refuses(400, "request exceeds the available context size", "exceed_context_size_error"), "too long"),
        (refuses(500, "Context size has been exceeded."), "too long"),
    ],
)
def test_an_unusable_answer_is_not_cached_and_holds_up_no_other(open_mailbox, local, reply, note):
    local.replies, mailbox = [reply], open_mailbox()
    assert [card.return_by_date for card in mailbox.ask(stuck(), stuck(sender=OTHER_SHOP))] == [None, None]
    (problem,) = mailbox.account.health.problems()
    assert (len(local.requests), mailbox.records.waiting(), problem.is_fault) == (2, [], False)
    assert note in problem.message
    local.replies = [GOOD]
    assert LAST_DAY in [card.return_by_date for card in mailbox.ask(stuck())]


@pytest.mark.parametrize(
    ("reply", "spent", "advice"),
    [
        (refuses(503, "Loading model", "unavailable_error"), 0, "loading or busy"),
        (refuses(404, 'model "small" not found, try pulling it first'), 0, "MAILBOT_LLM_MODEL"),
        ((404, b"404 page not found"), 0, "MAILBOT_LLM_BASE_URL"),
        (refuses(401, "Invalid API Key"), 0, "MAILBOT_LLM_API_KEY"),
        (refuses(400, f"cannot parse: {ODD_WORDING}"), 0, "see its log"),
        (refuses(500, "out of memory"), 3, "see its log"),
        ((200, b"<html>A router's login page</html>"), 1, "MAILBOT_LLM_BASE_URL"),
        ((200, {"choices": []}), 1, "MAILBOT_LLM_BASE_URL"),
        (chats("x" * 2**21), 1, "MAILBOT_LLM_BASE_URL"),
        (HANG, 1, "MAILBOT_LLM_TIMEOUT"),
    ],
)
def test_after_a_failure_the_question_waits(open_mailbox, local, reply, spent, advice):
    local.replies, mailbox = [reply], open_mailbox(llm_timeout=1 if reply is HANG else 20)
    with time_machine.travel("2026-03-10 12:00 +0000") as clock:
        mailbox.ask(stuck(), stop=Impatient())
        local.replies, (problem,) = [GOOD], mailbox.account.health.problems()
        assert (mailbox.ask()[0].return_by_date, mailbox.records.usage().calls) == (None, spent)
        assert advice in problem.message
        assert "nice about it" not in problem.message
        clock.shift(6 * 60)
        assert (mailbox.ask()[0].return_by_date, mailbox.account.health.problems()) == (LAST_DAY, [])


def test_a_server_that_is_gone_costs_no_budget(open_mailbox, local):
    local.replies, mailbox = [GOOD], open_mailbox(llm_base_url=NOWHERE, llm_daily_calls=1)
    mailbox.ask(stuck())
    assert "No connection" in mailbox.account.health.problems()[0].message
    cards = open_mailbox(llm_base_url=local.url).ask(stuck(), stuck(sender=OTHER_SHOP))
    assert {card.return_by_date for card in cards} == {LAST_DAY, None}
    assert "MAILBOT_LLM_DAILY_CALLS" in mailbox.account.health.problems()[0].message


def test_a_question_that_the_server_chokes_on_goes_to_the_back(open_mailbox, local):
    local.replies, mailbox = [refuses(500, "failed")], open_mailbox()
    with time_machine.travel("2026-03-10 12:00 +0000") as clock:
        mailbox.ask(stuck("1001"), stuck("1002", sender=OTHER_SHOP), stop=Impatient())
        clock.shift(6 * 60)
        mailbox.ask(stop=Impatient())
    assert len(set(local.prompts)) == 2


def test_each_model_has_its_own_answers(open_mailbox, local):
    local.replies, raw = [chats({}), GOOD], stuck()
    days = [open_mailbox(llm_model=name).ask(raw)[0].return_by_date for name in ("small", "large", "small")]
    assert (days, len(local.requests)) == ([None, LAST_DAY, None], 2)


def test_an_answer_cached_by_release_0_1_0_is_geminis_alone(open_mailbox, local):
    mailbox = open_mailbox()
    mailbox.records.remember("a02a449114fedd9f320e88ec3650f69bd37bd1f8cfc076992748585ee491ef21", json.dumps(FIELDS))
    assert mailbox.receive(stuck())[0].return_by_date is None
    assert open_mailbox(llm_base_url="").ask(stuck())[0].return_by_date == LAST_DAY


def test_status_names_the_model_and_says_that_both_are_set(local, mailbot, account):
    report = json.loads(mailbot("status", "--json").stdout)
    assert (report["model"]["backend"], report["model"]["name"], report["gemini"]) == ("local", "small", None)
    assert "the local model is used" in mailbot("status").stdout


@pytest.mark.parametrize(
    ("reply", "settings", "mark", "words"),
    [
        (chats({"return_window_days": 30}), {}, "ok", "small at http://127.0.0.1"),
        (chats({}), {}, "ok", "will add little"),
        (GOOD, {"MAILBOT_LLM_MODEL": "large:120b-cloud"}, "ok", "leave this machine"),
        (GOOD, {"MAILBOT_LLM_BASE_URL": ""}, "ok", "so Gemini is used"),
        (GOOD, {"MAILBOT_LLM_BASE_URL": NOWHERE}, "FIX", "No connection"),
        (GOOD, {"MAILBOT_LLM_MODEL": ""}, "FIX", "MAILBOT_LLM_MODEL is not set"),
        (GOOD, {"MAILBOT_LLM_API_KEY": "“secret”"}, "FIX", "copy it again"),
        (chats("", finish="length"), {}, "FIX", "cut off"),
    ],
)
def test_doctor_tries_the_model(local, mailbot, account, reply, settings, mark, words):
    local.replies = [reply]
    lines = mailbot("doctor", env=settings, code=1).stdout.splitlines()  # no mailbox is connected
    assert [line.split()[:2] for line in lines if words in line] == [[mark, "Model"]]


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/ ", "/v1/chat/completions"])
def test_the_address_is_taken_as_servers_show_it(monkeypatch, path):
    monkeypatch.setenv("MAILBOT_LLM_BASE_URL", f"{NOWHERE}{path}")
    assert load_settings().llm_base_url == f"{NOWHERE}/v1"


@pytest.mark.parametrize("address", ["localhost:11434", "127.0.0.1:11434/v1", "http://", "http://127.0.0.1/v1?key=1"])
def test_an_address_that_cannot_work_is_refused(monkeypatch, address):
    monkeypatch.setenv("MAILBOT_LLM_BASE_URL", address)
    with pytest.raises(MailbotError, match=r"MAILBOT_LLM_BASE_URL cannot be .*: write the"):
        load_settings()
