from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from mailbot.store import announcements, cursors, llm, locations, outbox, replies  # noqa: F401 (their tables)
from mailbot.store.tables import metadata


def test_the_migrations_build_the_tables_that_the_code_declares(either_database, account):
    with account.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
