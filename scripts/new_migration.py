"""Write the migration that brings the schema to app/store/tables.py: new_migration.py MESSAGE."""

import sys
import tempfile

from alembic import command
from alembic.config import Config

from causelab.app.store.database import MIGRATIONS, Database

with tempfile.TemporaryDirectory() as folder, Database(f"sqlite:///{folder}/db").write() as link:
    config = Config(attributes={"connection": link})
    config.set_main_option("script_location", str(MIGRATIONS))
    command.upgrade(config, "head")
    number = len(list(MIGRATIONS.glob("versions/[0-9]*.py"))) + 1
    command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
