"""`service`, against a temporary home and stand-ins for systemctl and launchctl."""

import os
import plistlib
import shlex
import subprocess

import pytest


@pytest.fixture
def machine(tmp_path):
    """Gives the environment of a machine that has only the named program, which notes how it is called."""

    def with_program(name, script=""):
        program = tmp_path / "bin" / name
        program.parent.mkdir()
        program.write_text(f'#!/bin/sh\necho "$@" >> "$HOME/calls"\n{script}\n')
        program.chmod(0o755)
        return {"PATH": str(program.parent), "HOME": str(tmp_path), "XDG_CONFIG_HOME": ""}

    return with_program


def calls(tmp_path):
    return (tmp_path / "calls").read_text().splitlines()


def test_systemd_gets_a_unit_that_runs_the_worker_and_loses_it_again(mailbot, machine, tmp_path, home):
    env, unit = machine("systemctl"), tmp_path / ".config/systemd/user/mailbot.service"
    mailbot("service", "install", env=env)
    lines = unit.read_text().splitlines()
    command = next(line.removeprefix("ExecStart=") for line in lines if line.startswith("ExecStart="))
    assert "--once" in subprocess.check_output([*shlex.split(command), "--help"], text=True)
    assert {f"Environment=MAILBOT_HOME={home}", "Restart=always"} <= set(lines)
    assert calls(tmp_path) == [
        "--user daemon-reload",
        "--user enable mailbot.service",
        "--user restart mailbot.service",
    ]

    mailbot("service", "remove", env=env)
    assert not unit.exists()
    assert "--user disable --now mailbot.service" in calls(tmp_path)
    assert "No service" in mailbot("service", "remove", env=env).stdout


def test_an_odd_folder_name_stays_one_value_in_the_unit(mailbot, machine, tmp_path):
    mailbot("service", "install", env=machine("systemctl") | {"MAILBOT_HOME": f'{tmp_path}/100% "my"\nmail'})
    unit = (tmp_path / ".config/systemd/user/mailbot.service").read_text()
    assert f'Environment="MAILBOT_HOME={tmp_path}/100%% \\"my\\"\\nmail"' in unit.splitlines()


def test_launchd_gets_an_agent_and_loses_it_again(mailbot, machine, tmp_path, home):
    env, file = machine("launchctl"), tmp_path / "Library/LaunchAgents/local.mailbot.plist"
    mailbot("service", "install", env=env)
    agent = plistlib.loads(file.read_bytes())
    assert (agent["ProgramArguments"][-2:], agent["KeepAlive"]) == (["mailbot", "run"], True)
    assert agent["EnvironmentVariables"]["MAILBOT_HOME"] == str(home)
    assert calls(tmp_path)[-1] == f"bootstrap gui/{os.getuid()} {file}"

    mailbot("service", "remove", env=env)
    assert not file.exists()
    assert calls(tmp_path)[-1] == f"bootout gui/{os.getuid()}/local.mailbot"


def test_settings_of_the_shell_are_carried_over_but_secrets_are_only_named(mailbot, machine, tmp_path):
    shell = {"MAILBOT_DIGEST_TIME": "7am", "MAILBOT_PASSWORD": "hunter2", "DATABASE_URL": "postgres://u:hunter2@db/x"}
    done = mailbot("service", "install", env=machine("systemctl") | shell)
    unit = (tmp_path / ".config/systemd/user/mailbot.service").read_text()
    assert "MAILBOT_DIGEST_TIME=7am" in unit
    assert "hunter2" not in unit + done.stdout + done.stderr
    assert "MAILBOT_PASSWORD, DATABASE_URL" in done.stderr


def test_a_failing_systemctl_is_quoted(mailbot, machine):
    env = machine("systemctl", "echo Failed to connect to bus >&2; exit 1")
    assert "Failed to connect to bus" in mailbot("service", "install", env=env, code=1).stderr


def test_a_machine_with_neither_is_told_what_else_to_do(mailbot, machine):
    assert "run --once" in mailbot("service", "install", env=machine("cron"), code=1).stderr
