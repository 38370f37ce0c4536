"""Keep events and scores as lines"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.drop_table("scores")
    op.drop_table("events")
    # The scorer derives all of this again, from the records.
    op.execute("DELETE FROM trials")
    op.execute("DELETE FROM responses")
    op.execute("UPDATE records SET due = received_at")
    with op.batch_alter_table("trials") as trials:
        trials.add_column(sa.Column("events", sa.Text(), nullable=False))
        trials.add_column(sa.Column("scores", sa.Text(), nullable=False))
