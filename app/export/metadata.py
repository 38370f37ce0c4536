"""An archive's descriptions of itself, for Psych-DS and for Frictionless Data."""

import re
from importlib.metadata import version
from typing import Any

from causelab.app.export.files import FILES, TABLES, Export
from causelab.app.store.exports import TableName

KEYS: dict[TableName, list[str]] = {
    "participants": ["participant"],
    "events": ["participant", "step", "event"],
    "scores": ["participant", "step", "question", "model"],
}
PERSON_LINK = {
    "fields": ["participant"],
    "reference": {"resource": "participants", "fields": ["participant"]},
}


def data_path(export: Export, table: TableName) -> str:
    """A table's place in the archive. Psych-DS allows only letters and digits in the values."""
    study = re.sub(r"[^A-Za-z0-9]", "", export.selection.run.study_id)
    return f"data/study-{study}_description-{export.selection.source}{table.title()}_data.csv"


def description(export: Export) -> str:
    """Whose data these are."""
    run = export.selection.run
    return (
        f"The {export.selection.source} participants of the run {run.slug}, on version "
        f"{run.version} of the study {run.study_id}. Exported by Causelab {version('causelab')}."
    )


def dataset_description(export: Export) -> dict[str, Any]:
    """The content of dataset_description.json."""
    study = export.selection.run.study
    variables = {name: v for columns in export.columns.values() for name, v in columns.items()}
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": study.title,
        "description": f"{study.summary} {description(export)}".strip(),
        **({"citation": study.source.citation} if study.source else {}),
        "variableMeasured": [
            {"@type": "PropertyValue", "name": name, "description": variable.description}
            | ({"unitText": variable.unit} if variable.unit else {})
            for name, variable in variables.items()
        ],
    }


def data_package(export: Export) -> dict[str, Any]:
    """The content of datapackage.json."""
    return {
        "name": f"{export.selection.run.slug}-{export.selection.source}",
        "title": export.selection.run.study.title,
        "description": description(export),
        "resources": [_resource(export, table) for table in TABLES],
    }


def _resource(export: Export, table: TableName) -> dict[str, Any]:
    schema: dict[str, Any] = {
        "fields": [
            {"name": name, "type": variable.type, "description": variable.description}
            for name, variable in export.columns[table].items()
        ],
        "missingValues": [""],
    }
    if table in KEYS:
        schema["primaryKey"] = KEYS[table]
    if table != "participants":
        schema["foreignKeys"] = [PERSON_LINK]
    return {
        "name": table,
        "description": FILES[table],
        "path": data_path(export, table),
        "format": "csv",
        "encoding": "utf-8",
        "dialect": {"delimiter": ",", "skipInitialSpace": False},
        "schema": schema,
    }
