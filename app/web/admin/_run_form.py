"""The form of a run's options. Its recruiters' fields come from their declarations."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from causelab.app.errors import Refusal
from causelab.app.participation.credit import check_credit_host
from causelab.app.participation.recruiters import Recruiter, Recruiting, Sona
from causelab.app.runs import RunOptions
from causelab.app.web.context import settings

RECRUITERS: dict[str, type[Recruiting]] = {
    recruiter.model_fields["kind"].default: recruiter
    for recruiter in get_args(get_args(Recruiter)[0])
}
_PLAIN = [name for name in RunOptions.model_fields if name != "recruiters"]


@dataclass
class RunForm:
    """What was typed, and what is wrong with it. A recruiter's fields are named `kind.field`."""

    values: Mapping[str, Any]
    errors: dict[str, str] = field(default_factory=dict)
    recruiters = RECRUITERS

    @classmethod
    def showing(cls, options: Mapping[str, Any]) -> Self:
        """The form for options as they are stored."""
        values = {name: options[name] for name in _PLAIN}
        values |= {
            "target": values["target"] or "",
            "lease_minutes": f"{values['lease_minutes']:g}",
        }
        for recruiter in options["recruiters"]:
            values |= {f"{recruiter['kind']}.{name}": value for name, value in recruiter.items()}
        return cls(values)

    def options(self) -> RunOptions:
        """The options as typed. Refuses with a note in `errors` for each field at fault."""
        typed: dict[str, Any] = {n: self.values.get(n, "").replace("\r\n", "\n") for n in _PLAIN}
        recruiters = [
            {name: self.values.get(f"{kind}.{name}", "") for name in recruiter.model_fields}
            for kind, recruiter in RECRUITERS.items()
            if self.values.get(f"{kind}.kind") == kind
        ]
        typed |= {"target": typed["target"].strip() or None, "recruiters": recruiters}
        try:
            options = RunOptions.model_validate(typed)
            self._check_hosts(options)
        except ValidationError as invalid:
            self.errors |= map(_explained, invalid.errors())
        if self.errors:
            raise Refusal("Nothing was saved. Mend the marked fields.")
        return options

    def _check_hosts(self, options: RunOptions) -> None:
        for sona in (each for each in options.recruiters if isinstance(each, Sona)):
            try:
                check_credit_host(sona.credit_url, settings().credit_hosts)
            except Refusal as refusal:
                self.errors["sona.credit_url"] = str(refusal)


def _explained(error: ErrorDetails) -> tuple[str, str]:
    name = ".".join(map(str, error["loc"][2:] or error["loc"]))
    if name == "recruiters":
        return name, "Choose at least one."
    if not str(error["input"]).strip():
        return name, "Fill this in."
    message = error["msg"].removeprefix("Value error, ").split(", unable to parse")[0]
    message = message.replace("Input should", "This must").replace("String should", "This must")
    return name, f"{message[0].upper()}{message[1:]}."
