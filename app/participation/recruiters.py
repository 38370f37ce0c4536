"""Where participants come from, and where each ending sends them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal
from urllib.parse import parse_qsl, urlencode, urlsplit

from pydantic import AfterValidator, Field, StringConstraints, TypeAdapter, field_validator

from causelab.app.errors import Refusal
from causelab.app.studies.declared import Declared

Ending = Literal["completed", "no-consent", "failed-check", "incompatible-device", "screened-out"]


@dataclass(frozen=True)
class Exit:
    """A code to copy, an address to return to, or word that credit is granted for them."""

    code: str | None = None
    url: str | None = None
    credit: bool = False


def _web_address(url: str) -> str:
    if url and not re.fullmatch(r"https?://[^\s/]+(/\S*)?", url):
        raise ValueError("paste the whole address, starting with https://")
    return url


Address = Annotated[str, StringConstraints(strip_whitespace=True), AfterValidator(_web_address)]
Code = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]


class Recruiting(Declared):
    """What every recruiter has."""

    label: ClassVar[str]
    query: ClassVar[dict[str, str]] = {}
    """The query that the researcher gives the recruiter, with its placeholders."""
    id_parameter: ClassVar[str] = ""
    id_pattern: ClassVar[str] = r"[A-Za-z0-9_-]{1,64}"
    session_parameter: ClassVar[str] = ""

    def link(self, run_url: str) -> str:
        """The link to paste into the recruiter's form."""
        query = "&".join(f"{name}={placeholder}" for name, placeholder in self.query.items())
        return f"{run_url}?{query}" if query else run_url

    def exit(self, ending: Ending, own_code: str | None) -> Exit:
        """Where an ending leads."""
        raise NotImplementedError


class Link(Recruiting):
    """A plain link, which ends with a completion code of the person's own."""

    label = "Plain link"
    kind: Literal["link"] = "link"

    def exit(self, ending: Ending, own_code: str | None) -> Exit:
        return Exit(code=own_code if ending == "completed" else None)


class Prolific(Recruiting):
    """Prolific, with a completion code for each ending."""

    label = "Prolific"
    query = {name: f"{{{{%{name}%}}}}" for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID")}
    id_parameter = "PROLIFIC_PID"
    session_parameter = "SESSION_ID"

    kind: Literal["prolific"] = "prolific"
    completed: Code = Field(min_length=1)
    """The code for finishing."""
    no_consent: Code = ""
    """The code for not consenting."""
    failed_check: Code = ""
    """The code for failing the comprehension check; set it to ask for a return."""
    incompatible_device: Code = ""
    """The code for a device that cannot show the study."""
    screened_out: Code = ""
    """The code for arriving when there is no place."""

    def exit(self, ending: Ending, own_code: str | None) -> Exit:
        code = getattr(self, ending.replace("-", "_"))
        url = f"https://app.prolific.com/submissions/complete?{urlencode({'cc': code})}"
        return Exit(code, url) if code else Exit()


class Sona(Recruiting):
    """SONA. The server grants the credit, so participants never see its token."""

    label = "SONA"
    query = {"survey_code": "%SURVEY_CODE%"}
    id_parameter = "survey_code"
    id_pattern = r"[0-9]{2,7}"

    kind: Literal["sona"] = "sona"
    credit_url: Address
    """The server-side completion URL from the study's page in SONA."""

    @field_validator("credit_url")
    @classmethod
    def _is_server_side(cls, url: str) -> str:
        parts = urlsplit(url)
        named = dict(parse_qsl(parts.query)).keys() >= {"experiment_id", "credit_token"}
        if not (named and parts.path.lower().endswith("/services/sonaapi.svc/webstudycredit")):
            raise ValueError(
                "paste SONA's server-side completion URL, which has "
                "/services/SonaAPI.svc/WebstudyCredit, experiment_id and credit_token"
            )
        return url

    def credit_request(self, survey_code: str) -> str:
        """The address that grants one person's credit."""
        parts = urlsplit(self.credit_url)
        query = dict(parse_qsl(parts.query)) | {"survey_code": survey_code}
        return parts._replace(query=urlencode(query)).geturl()

    def exit(self, ending: Ending, own_code: str | None) -> Exit:
        return Exit(credit=ending == "completed")


class Connect(Recruiting):
    """CloudResearch Connect, which adds its ids to the link by itself."""

    label = "CloudResearch Connect"
    id_parameter = "participantId"
    session_parameter = "assignmentId"

    kind: Literal["connect"] = "connect"
    completed: Address = Field(min_length=1)
    """The redirect URL for finishing."""
    screened_out: Address = ""
    """The redirect URL for every other ending."""

    def exit(self, ending: Ending, own_code: str | None) -> Exit:
        return Exit(url=(self.completed if ending == "completed" else self.screened_out) or None)


Recruiter = Annotated[Link | Prolific | Sona | Connect, Field(discriminator="kind")]
_RECRUITERS: TypeAdapter[list[Recruiter]] = TypeAdapter(list[Recruiter])


def recruiters_of(stored: Sequence[Mapping[str, Any]]) -> dict[str, Recruiter]:
    """A run's recruiters, by kind."""
    return {recruiter.kind: recruiter for recruiter in _RECRUITERS.validate_python(stored)}


@dataclass(frozen=True)
class Origin:
    """Who sent a person, and what they call them."""

    recruiter: str | None = None
    id: str | None = None
    session: str | None = None


def origin_of(recruiters: Mapping[str, Recruiter], query: Mapping[str, str]) -> Origin:
    """Read a link's query. Refuses one whose placeholders the recruiter did not fill."""
    given = {name.lower(): value.strip() for name, value in query.items()}
    for recruiter in (Prolific, Sona, Connect):
        kind = recruiter.model_fields["kind"].default
        if (theirs := given.get(recruiter.id_parameter.lower())) is None:
            continue
        if not re.fullmatch(recruiter.id_pattern, theirs):
            raise Refusal(
                f"This link's {recruiter.id_parameter} is a placeholder, not your id. "
                f"Open the study from its page on {recruiter.label}, which fills it in."
            )
        if kind not in recruiters:
            raise Refusal(
                f"This study is not set up for {recruiter.label}, so you could not be credited. "
                "Please ask the researcher to add it to the run."
            )
        session = given.get(recruiter.session_parameter.lower(), "")
        return Origin(
            kind, theirs, session if re.fullmatch(Recruiting.id_pattern, session) else None
        )
    if "link" not in recruiters:
        labels = " or ".join(recruiter.label for recruiter in recruiters.values())
        raise Refusal(f"This link lacks your id. Open the study from its page on {labels}.")
    return Origin("link")
