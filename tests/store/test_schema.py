import pkgutil
from importlib import import_module

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from mailbot import store
from mailbot.store.tables import metadata


def test_the_migrations_build_the_tables_that_the_code_declares(either_database, account):
    for module in pkgutil.iter_modules(store.__path__):  # each declares its own tables
        import_module(f"{store.__name__}.{module.name}")
    with account.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
