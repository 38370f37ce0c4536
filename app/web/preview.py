"""Signed links that let a researcher take a run as one of its conditions."""

from flask import current_app, url_for
from itsdangerous import BadSignature, URLSafeTimedSerializer

from causelab.app.errors import Refusal
from causelab.app.store.runs import Run

LIFETIME = 7 * 24 * 3600


def _signer(run: Run) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(current_app.config["SECRET_KEY"], salt=f"preview {run.id}")


def preview_url(run: Run, group: str) -> str:
    """A link that enrols as a preview in this group, whatever the run's state."""
    return url_for("participant.study", slug=run.slug, preview=_signer(run).dumps(group))


def previewed_group(run: Run, signed: str) -> str:
    """The group that a preview link names."""
    try:
        return str(_signer(run).loads(signed, max_age=LIFETIME))
    except BadSignature:
        raise Refusal("This preview link has expired. Make a new one in the dashboard.") from None
