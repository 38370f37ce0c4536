"""The dashboard. Each module here without a leading underscore exports a `blueprint`.

Its routes are served under /admin, with endpoints `admin.<blueprint>.<view>`, and are open to
admins and researchers alone unless `_access` says otherwise.
"""

import importlib
import pkgutil

from flask import Blueprint, Flask, redirect, url_for

from causelab.app.web.admin import _access, _pages, results


def install(app: Flask) -> None:
    """Add the dashboard's pages, all closed without a sign-in."""
    dashboard = Blueprint("admin", __name__, url_prefix=_access.PREFIX)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            pages = importlib.import_module(f"{__name__}.{module.name}")
            dashboard.register_blueprint(pages.blueprint)
    _access.guard(app, dashboard)
    dashboard.before_request(results.prepare)
    _pages.furnish(app, dashboard)
    app.register_blueprint(dashboard)
    app.add_url_rule("/", "front_door", lambda: redirect(url_for("admin.runs.home")))
