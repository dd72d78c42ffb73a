"""A model through the real worker, which has to fetch a mail again to ask about it."""

from tests.llm.conftest import HANG, chats, gemini, local, says  # noqa: F401 (fixtures)
from tests.llm.test_queue import CZECH_FIELDS
from tests.mails import confirmation, mail
from tests.worker.helpers import answers, at_rest, day, eventually, order, reply, statuses

LAST_DAY = day(4)
ODD_WORDING = f"Regarding returns, {LAST_DAY.day} {LAST_DAY:%B %Y} is when we stop being nice about it."


def beyond_the_rules():
    return confirmation("1001", on=day(-3), policy=ODD_WORDING)


def test_one_run_asks_once_and_the_answer_gives_the_deadline_and_the_label(server, connect, mailbot, gemini):  # noqa: F811
    gemini.replies = [says(quote=ODD_WORDING, return_by_date=str(LAST_DAY))]
    server.deliver(beyond_the_rules())
    server.deliver(order("1002"))
    account = connect(server)
    mailbot("run", "--once")
    assert statuses(account) == {"1001": "expiring_soon", "1002": "active"}
    assert server.labelled() == ["Order #1001 confirmed"]
    mailbot("rescan")
    assert (statuses(account)["1001"], len(gemini.requests)) == ("expiring_soon", 1)


def test_a_local_model_makes_a_card_of_a_mail_that_the_rules_cannot_read(sandbox, connect, mailbot, local):  # noqa: F811
    local.replies = [chats(CZECH_FIELDS)]
    text = "Děkujeme za objednávku v našem obchodě.\nObjednávka CZ-77310\nVlněná bunda\nCelkem: 349,00 Kč"
    sandbox.deliver(mail("Potvrzení objednávky", text, on=day(-3), sender="Obchod <obchod@briza.example>"))
    account = connect(sandbox)
    mailbot("run", "--once", env={"MAILBOT_GEMINI_API_KEY": ""})
    assert (statuses(account), len(local.requests)) == ({"CZ-77310": "active"}, 1)


def test_a_running_worker_acts_on_the_answer(sandbox, connect, start_thread, no_pause, gemini):  # noqa: F811
    gemini.replies = [says(quote=ODD_WORDING, return_by_date=str(LAST_DAY))]
    start_thread(account := connect(sandbox))
    at_rest(account)
    sandbox.deliver(beyond_the_rules())
    assert eventually(sandbox.labelled) == ["Order #1001 confirmed"]


def test_a_model_that_hangs_delays_neither_a_reply_nor_the_exit(sandbox, connect, start_process, gemini):  # noqa: F811
    gemini.replies = [HANG]
    sandbox.deliver(beyond_the_rules())
    connect(sandbox, gemini_timeout=600)
    worker = start_process()
    eventually(lambda: gemini.requests)
    sandbox.send_as_owner(reply(sandbox, "returned 1001"))
    eventually(lambda: answers(sandbox))
    worker.terminate()
    assert (worker.wait(5), len(gemini.requests)) == (0, 1)
