import base64
import hashlib
import json
import resource
from contextlib import contextmanager

import pytest
from cryptography.fernet import Fernet, InvalidToken

from mailbot.settings import load_settings
from mailbot.store.database import Database, StorageError
from mailbot.store.secrets import KEY_FILE, seal, unseal
from mailbot.store.tables import accounts

EMPTY_KEY = Fernet(base64.urlsafe_b64encode(hashlib.sha256(b"").digest()))


@contextmanager
def full_disk():
    """Files can be created, but take no byte."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_leaves_no_empty_key_or_database(home):
    settings = load_settings()
    with pytest.raises(OSError, match="too large"), full_disk():
        seal("login", settings)
    with pytest.raises(StorageError, match="room"), full_disk():
        Database.open(settings)
    assert [file.name for file in home.iterdir() if file.suffix != ".lock"] == []
    assert unseal(seal("login", settings), settings) == "login"
    Database.open(settings).close()


@pytest.mark.slow
def test_a_login_under_an_empty_key_is_kept_and_gets_a_real_one(account, open_accounts, home):
    (home / KEY_FILE).touch()
    with account.database.transaction() as connection:
        sealed = EMPTY_KEY.encrypt(json.dumps({"password": "kept"}).encode()).decode()
        connection.execute(accounts.update().values(sealed_settings=sealed))
    with full_disk():
        meanwhile = open_accounts().choose()
    assert meanwhile.settings.password.get_secret_value() == "kept"
    assert open_accounts().choose().settings.password.get_secret_value() == "kept"
    assert len((home / KEY_FILE).read_text()) > 40
    with account.database.reading() as connection, pytest.raises(InvalidToken):
        EMPTY_KEY.decrypt(connection.execute(accounts.select()).one().sealed_settings)
    assert json.loads(unseal(sealed, account.settings)) == {"password": "kept"}  # as an older backup has it
