"""Create the tables"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("session_key", sa.Text(), nullable=False),
        sa.Column("link_hash", sa.Text(), nullable=True),
        sa.Column("link_expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("accounts_key")),
        sa.UniqueConstraint("name", name=op.f("accounts_name_unique")),
        sa.UniqueConstraint("session_key", name=op.f("accounts_session_key_unique")),
    )
    op.create_table(
        "audit",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("audit_key")),
    )
    op.create_table(
        "events",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("event", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("object", sa.Text(), nullable=True),
        sa.Column("role", sa.Text(), nullable=True),
        sa.Column("anchor", sa.Integer(), nullable=True),
        sa.Column("planned", sa.Double(), nullable=True),
        sa.Column("shown", sa.Double(), nullable=False),
        sa.Column("planned_delay", sa.Double(), nullable=True),
        sa.Column("shown_delay", sa.Double(), nullable=True),
        sa.Column("frame_gap_ms", sa.Double(), nullable=True),
        sa.Column("mistimed", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("participant_id", "step", "event", name=op.f("events_key")),
    )
    op.create_table(
        "responses",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("typed", sa.Text(), nullable=False),
        sa.Column("meant", sa.Text(), nullable=True),
        sa.Column("number", sa.Double(), nullable=True),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("rt_ms", sa.Double(), nullable=True),
        sa.Column("pasted", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("participant_id", "step", "question", name=op.f("responses_key")),
    )
    op.create_table(
        "scores",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("prediction", sa.Double(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("belief", sa.Double(), nullable=False),
        sa.Column("category", sa.Text(), nullable=True),
        sa.Column("distance", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint(
            "participant_id", "step", "question", "model", name=op.f("scores_key")
        ),
    )
    op.create_table(
        "secrets",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("secrets_key")),
    )
    op.create_table(
        "study_versions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("study_versions_key")),
        sa.UniqueConstraint("study", "number", name=op.f("study_versions_study_number_unique")),
    )
    op.create_table(
        "throttles",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("resets_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("throttles_key")),
    )
    op.create_table(
        "trials",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("trial", sa.Text(), nullable=False),
        sa.Column("condition", sa.Text(), nullable=False),
        sa.Column("levels", sa.Text(), nullable=False),
        sa.Column("viewings", sa.Integer(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("gap_ms", sa.Double(), nullable=True),
        sa.Column("duration_ms", sa.Double(), nullable=True),
        sa.Column("hidden_ms", sa.Double(), nullable=False),
        sa.Column("focus_losses", sa.Integer(), nullable=False),
        sa.Column("refresh_hz", sa.Double(), nullable=True),
        sa.Column("longest_gap_ms", sa.Double(), nullable=True),
        sa.Column("points", sa.Integer(), nullable=True),
        sa.Column("flags", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("participant_id", "step", name=op.f("trials_key")),
    )
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("slug", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("study_version_id", sa.Integer(), nullable=False),
        sa.Column("presentation", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("target", sa.Integer(), nullable=True),
        sa.Column("lease_minutes", sa.Double(), nullable=False),
        sa.Column("consent", sa.Text(), nullable=False),
        sa.Column("contact", sa.Text(), nullable=False),
        sa.Column("recruiters", sa.JSON(), nullable=False),
        sa.Column("demo", sa.Boolean(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["study_version_id"], ["study_versions.id"], name=op.f("runs_study_version_id_link")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("runs_key")),
        sa.UniqueConstraint("slug", name=op.f("runs_slug_unique")),
    )
    op.create_table(
        "arrivals",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("ending", sa.Text(), nullable=False),
        sa.Column("people", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("arrivals_run_id_link")),
        sa.PrimaryKeyConstraint("run_id", "ending", name=op.f("arrivals_key")),
    )
    op.create_table(
        "cells",
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("group", sa.Text(), nullable=False),
        sa.Column("variant", sa.Integer(), nullable=False),
        sa.Column("taken", sa.Integer(), nullable=False),
        sa.Column("usable", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("cells_run_id_link")),
        sa.PrimaryKeyConstraint("run_id", "source", "group", "variant", name=op.f("cells_key")),
    )
    op.create_table(
        "participants",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("reference", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("group", sa.Text(), nullable=False),
        sa.Column("variant", sa.Integer(), nullable=False),
        sa.Column("seed", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("exclusion", sa.Text(), nullable=True),
        sa.Column("flags", sa.Text(), nullable=False),
        sa.Column("steps", sa.Integer(), nullable=False),
        sa.Column("steps_done", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("recruiter", sa.Text(), nullable=True),
        sa.Column("recruiter_id", sa.Text(), nullable=True),
        sa.Column("recruiter_session", sa.Text(), nullable=True),
        sa.Column("completion_code", sa.Text(), nullable=False),
        sa.Column("consent_hash", sa.Text(), nullable=True),
        sa.Column("window_width", sa.Integer(), nullable=True),
        sa.Column("window_height", sa.Integer(), nullable=True),
        sa.Column("pixel_ratio", sa.Double(), nullable=True),
        sa.Column("touch", sa.Boolean(), nullable=True),
        sa.Column("enrolled_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("last_seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("paid_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("credit_due", sa.DateTime(timezone=True), nullable=True),
        sa.Column("credit_tries", sa.Integer(), nullable=False),
        sa.Column("credit_error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"], name=op.f("participants_run_id_link")),
        sa.PrimaryKeyConstraint("id", name=op.f("participants_key")),
        sa.UniqueConstraint("reference", name=op.f("participants_reference_unique")),
        sa.UniqueConstraint(
            "run_id",
            "recruiter",
            "recruiter_id",
            name=op.f("participants_run_id_recruiter_recruiter_id_unique"),
        ),
        sa.UniqueConstraint("token_hash", name=op.f("participants_token_hash_unique")),
    )
    with op.batch_alter_table("participants", schema=None) as batch_op:
        batch_op.create_index(
            "participants_credit_index",
            ["credit_due"],
            unique=False,
            postgresql_where=sa.text("credit_due IS NOT NULL"),
            sqlite_where=sa.text("credit_due IS NOT NULL"),
        )
        batch_op.create_index(
            batch_op.f("participants_run_id_source_id_index"),
            ["run_id", "source", "id"],
            unique=False,
        )
        batch_op.create_index(
            "participants_working_index",
            ["last_seen_at"],
            unique=False,
            postgresql_where=sa.text("state = 'working'"),
            sqlite_where=sa.text("state = 'working'"),
        )

    op.create_table(
        "plans",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("steps", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participants.id"], name=op.f("plans_participant_id_link")
        ),
        sa.PrimaryKeyConstraint("participant_id", name=op.f("plans_key")),
    )
    op.create_table(
        "codes",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("question", sa.Text(), nullable=False),
        sa.Column("seat", sa.Text(), nullable=False),
        sa.Column("rater", sa.Text(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("coded_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["plans.participant_id"],
            name=op.f("codes_participant_id_link"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "participant_id", "step", "question", "seat", name=op.f("codes_key")
        ),
    )
    op.create_table(
        "records",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("step", sa.Integer(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("due", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["participant_id"],
            ["plans.participant_id"],
            name=op.f("records_participant_id_link"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("participant_id", "step", name=op.f("records_key")),
    )
    with op.batch_alter_table("records", schema=None) as batch_op:
        batch_op.create_index(
            "records_due_index",
            ["due"],
            unique=False,
            postgresql_where=sa.text("due IS NOT NULL"),
            sqlite_where=sa.text("due IS NOT NULL"),
        )
