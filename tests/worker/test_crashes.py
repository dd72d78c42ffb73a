"""The process is killed at the worst moments, and a new one carries on."""

import random
import threading

import pytest

from mailbot.worker.once import run_once
from tests.servers import gmail
from tests.worker.helpers import (
    answers,
    at_rest,
    chatter,
    digests,
    eventually,
    expiring,
    imported,
    order,
    reply,
    statuses,
    substance,
)


def kill_soon_after(sandbox, start_process, command, chance, *, skip=0, within=0.03):
    """Runs a step, and kills it at a random moment after the server has received the command."""
    killer = threading.Timer(chance.uniform(0, within), lambda: process.kill())
    fault = sandbox.before(command, lambda _: killer.start(), skip=skip)
    process = start_process("--once")
    process.wait(60)
    sandbox.faults.remove(fault)
    if fault.hits:
        killer.join()
    return process.returncode != 0


@pytest.mark.parametrize("seed", range(3))
def test_a_backfill_that_is_killed_again_and_again_ends_as_an_undisturbed_one(
    sandbox, connect, start_process, open_accounts, seed
):
    chance = random.Random(seed)
    purchases = [(order if number % 20 else expiring)(str(10_000 + number)) for number in range(220)]
    for number, raw in enumerate(purchases):
        sandbox.deliver(raw)
        sandbox.deliver(chatter(number))
    account = connect(sandbox)
    kills = [kill_soon_after(sandbox, start_process, "UID", chance, skip=chance.randrange(9)) for _ in range(3)]
    assert any(kills)
    run_once(account)
    assert substance(account) == substance(imported(open_accounts(), *purchases))
    assert (len(statuses(account)), len(sandbox.labelled()), len(sandbox.sent)) == (220, 11, 1)


@pytest.mark.parametrize("seed", range(4))
def test_a_command_that_is_cut_off_is_applied_and_answered_once(sandbox, connect, start_process, seed):
    sandbox.deliver(expiring())
    run_once(account := connect(sandbox))
    sandbox.send_as_owner(reply(sandbox, "returned 48213"))
    kill_soon_after(sandbox, start_process, gmail.BODY_FETCH, random.Random(seed), within=0.3)  # into the sending
    run_once(account)
    assert (statuses(account), len(account.decisions.all())) == ({"48213": "returned"}, 1)
    assert (len(answers(sandbox)), sandbox.labelled()) == (1, [])


def test_mail_that_smtp_accepted_just_before_the_kill_is_not_sent_again(server, connect, start_process):
    def step_killed_after_acceptance():
        process = start_process("--once")
        server.smtp.after_filing = lambda: (process.kill(), process.wait())
        assert process.wait(60) != 0
        server.smtp.after_filing = None
        run_once(account)

    server.deliver(order())
    account = connect(server)
    step_killed_after_acceptance()
    server.send_as_owner(reply(server, "returned 48213"))
    step_killed_after_acceptance()
    assert (len(digests(server)), len(answers(server))) == (1, 1)


def test_mail_that_was_killed_on_its_way_is_sent_at_the_next_start(
    sandbox, connect, start_process, start_thread, monkeypatch
):
    async def die_unheard(*_):
        process.kill()
        return "451 4.3.0 Too late"

    account = connect(sandbox)
    with monkeypatch.context() as patch:
        patch.setattr(sandbox.smtp, "handle_DATA", die_unheard)
        process = start_process("--once")
        assert process.wait(60) != 0
    start_thread(account)
    at_rest(account)
    assert len(sandbox.sent) == 1


@pytest.mark.parametrize("command", ["LOGIN|AUTH", "IDLE", gmail.BODY_FETCH])
def test_sigterm_ends_a_worker_that_waits_for_a_silent_server(sandbox, connect, start_process, command):
    sandbox.deliver(order())
    connect(sandbox)
    silence, worker = sandbox.before(command, gmail.go_silent), start_process()
    eventually(lambda: silence.hits)
    worker.terminate()
    assert worker.wait(5) == 0
