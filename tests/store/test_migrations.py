from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, select

from causelab.app.export.files import FILES, Export
from causelab.app.participation.score import catch_up
from causelab.app.runs import Selection, run_to_fill
from causelab.app.simulate import simulate
from causelab.app.store.database import MIGRATIONS, Database
from causelab.app.store.tables import Table
from causelab.app.studies.load import study_text
from tests.files.studies import exported


def test_data_in_the_first_tables_export_the_same_after_an_upgrade(database_url, tmp_path):
    today, old = Database.open(f"sqlite:///{tmp_path}/today.db"), Database(database_url)
    run = run_to_fill(today, study_text("pond-classification"))
    simulate(today, run, 3, seed=1)
    with today.read() as source, old.write() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(config, "0001")
        (first := MetaData()).reflect(connection)
        for table in Table.metadata.sorted_tables:
            kept = [column for column in table.c if column.name in first.tables[table.name].c]
            if rows := source.execute(select(*kept)).mappings().all():
                connection.execute(first.tables[table.name].insert(), rows)

    old.migrate()
    catch_up(old)
    export = Export(Selection(run, "simulated"))
    for file in "events", "scores":
        assert exported(old, export, file) == exported(today, export, file) != []
    for file in FILES:
        assert len(exported(old, export, file)) == len(exported(today, export, file))
    old.close()
