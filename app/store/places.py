"""Who holds a place in which cell. Callers hold the run's lock, from `runs.touch`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, case, func, insert, select, update

from causelab.app.store.prepared import Prepared
from causelab.app.store.tables import Cells, Runs, Source, State
from causelab.app.studies.design import Design


@dataclass(frozen=True)
class Standing:
    """What decides how a person counts in their cell."""

    source: Source
    group: str
    variant: int
    state: State
    exclusion: str | None

    @property
    def takes_place(self) -> bool:
        """Whether nobody else should be recruited in their stead."""
        return self.exclusion is None and self.state in ("working", "finished")

    @property
    def usable(self) -> bool:
        """Whether they count towards the target."""
        return self.exclusion is None and self.state == "finished"


_OF_SOURCE = (Cells.run_id == bindparam("run"), Cells.source == bindparam("of"))
_TAKEN = Prepared(select(Cells.group, Cells.variant, Cells.taken).where(*_OF_SOURCE))
_MOVE = Prepared(
    update(Cells)
    .where(
        *_OF_SOURCE, Cells.group == bindparam("in_group"), Cells.variant == bindparam("in_variant")
    )
    .values(taken=Cells.taken + bindparam("takes"), usable=Cells.usable + bindparam("uses"))
    .returning(Cells.taken)
)
_LEAST_USABLE = (
    select(func.sum(Cells.usable).label("usable"))
    .where(Cells.run_id == bindparam("run"), Cells.source == "live")
    .group_by(Cells.group)
    .order_by("usable")
    .limit(1)
)


def taken(
    connection: Connection, run_id: int, source: Source, design: Design
) -> dict[str, list[int]]:
    """How many places are taken in each variant of each group."""
    counts = {group: [0] * len(design.variants) for group in design.groups}
    rows = _TAKEN.rows(connection, {"run": run_id, "of": source})
    for group, variant, people in rows:
        counts[group][variant] = people
    if not rows:
        cells = [
            {"run_id": run_id, "source": source, "group": group, "variant": variant}
            for group, variant in design.cells
        ]
        connection.execute(insert(Cells), cells)
    return counts


def recount(
    connection: Connection, run_id: int, before: Iterable[Standing], after: Sequence[Standing]
) -> None:
    """Move the cells' counts from some people's old standings to their new ones."""
    takes: Counter[tuple[Source, str, int]] = Counter()
    uses: Counter[tuple[Source, str, int]] = Counter()
    for sign, standings in ((-1, before), (1, after)):
        for standing in standings:
            cell = (standing.source, standing.group, standing.variant)
            takes[cell] += sign * standing.takes_place
            uses[cell] += sign * standing.usable
    for cell in takes:
        if takes[cell] or uses[cell]:
            place = dict(zip(("of", "in_group", "in_variant"), cell, strict=True))
            _MOVE.rows(
                connection, place | {"run": run_id, "takes": takes[cell], "uses": uses[cell]}
            )
    if any(uses.values()):
        close_if_full(connection, run_id)


def close_if_full(connection: Connection, run_id: int) -> None:
    """Close an open run whose every group has its usable people, or reopen one that lost some."""
    least = connection.scalar(_LEAST_USABLE, {"run": run_id}) or 0
    recruiting = update(Runs).where(Runs.id == run_id, Runs.state.in_(["open", "full"]))
    connection.execute(recruiting.values(state=case((Runs.target <= least, "full"), else_="open")))
