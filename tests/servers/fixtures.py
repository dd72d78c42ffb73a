"""The servers as pytest fixtures."""

import secrets

import psycopg
import pytest

from tests.programs import need
from tests.servers.dovecot import Dovecot
from tests.servers.gmail import Sandbox
from tests.servers.outlook import Outlook
from tests.servers.postgres import running_postgres
from tests.servers.unprivileged import server_folder


@pytest.fixture
def sandbox(tmp_path):
    with Sandbox(tmp_path / "sandbox") as server:
        yield server


@pytest.fixture
def outlook(tmp_path):
    with Outlook(tmp_path / "outlook") as server:
        yield server


@pytest.fixture
def dovecot():
    need("dovecot", "dovecot-imapd")
    with server_folder("dovecot") as folder, Dovecot(folder) as server:
        yield server


@pytest.fixture(params=["sandbox", "dovecot"])
def server(request):
    """Runs the test against each of the two."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def postgres_server():
    with running_postgres() as url:
        yield url


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database of the test's own."""
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgres_server}/{name}"


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def either_database(request, monkeypatch, home):
    """Runs the test on each of the two. Name it before any fixture that opens the database."""
    if request.param == "postgresql":
        monkeypatch.setenv("DATABASE_URL", request.getfixturevalue("postgres_url"))
