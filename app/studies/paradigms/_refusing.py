"""The models' complaints about their input, as errors in the study file."""

from causelab.app.errors import Refusal


# A class, since `contextmanager` is slow enough to show in scoring.
class refusing:
    """Turn a model's `ValueError` into a refusal with the same message."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, ValueError):
            raise Refusal(str(error)) from None
