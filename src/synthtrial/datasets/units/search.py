"""Find a dataset's units and choose its split: the one way in for every command."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from synthtrial.base.arrays import Floats, Ints
from synthtrial.base.errors import UserError
from synthtrial.base.wording import counted, listed, named
from synthtrial.datasets.dataset import Dataset
from synthtrial.datasets.giveaway import giveaway_column
from synthtrial.datasets.reading.moments import moments
from synthtrial.datasets.row_hashes import row_kinds
from synthtrial.datasets.selection import Selection
from synthtrial.datasets.units.drift import drifting_time, one_reading
from synthtrial.datasets.units.exact_repeats import STRAYS, beyond_chance
from synthtrial.datasets.units.interpolation import interpolated_classes
from synthtrial.datasets.units.linking import first_rows, joined, numbered, rows_in_company
from synthtrial.datasets.units.near_repeats import Clumps, clumps
from synthtrial.datasets.units.neighbours import Scale
from synthtrial.datasets.units.time_split import split_in_time

_SHARP = 50  # so many measurements outweigh any coarse columns
_COMMON = 0.05  # a row that fills this share of a table by chance is no clump's


@dataclass(frozen=True)
class _Units:
    numbers: Ints
    found: tuple[str, ...] = ()  # a clause for each finding
    clumps: Clumps | None = None


def with_units(dataset: Dataset, part: Selection, independent: bool, share: float) -> Dataset:
    """`dataset` with its groups, and with a holdout of `share` if it is split by time."""
    units = _given_units(dataset, part, np.arange(len(dataset.labels)))
    if not independent:
        rows = _Rows(dataset.values, dataset.labels)
        _refuse_interpolation(dataset, rows)
        units = _with_repeats(units, rows, part.group is not None)
    dataset = _with_giveaway(dataset, np.arange(len(dataset.labels)), units.numbers)
    if part.time is not None:
        return _by_time(dataset, part, part.time, _given_times(part, part.time), units, share)
    if not independent and (drift := drifting_time(part, dataset.labels, units.numbers)):
        return _by_time(dataset, part, *drift, units, share)
    if not units.found:
        return dataset
    done = f"each of the table's {units.numbers.max() + 1:,} units stays on one side of every split"
    if part.group is not None and len(units.found) == 1:
        done = "each stays on one side of every split"
    return replace(dataset, groups=units.numbers, units_note=_sentence(units.found, done))


def with_holdout(
    dataset: Dataset, part: Selection, independent: bool, holdout: Ints, title: str
) -> Dataset:
    """`dataset` with these rows held out, unless they overlap those of `part`, which come first.

    Rows of further tables each stand alone.
    """
    real = np.concatenate([np.arange(len(part.rows)), holdout])
    held = np.arange(len(real)) >= len(part.rows)
    values = dataset.values if len(real) == len(dataset.values) else dataset.values[real]
    rows = _Rows(values, dataset.labels[real])
    units = _given_units(dataset, part, real)
    if part.group is not None and (shared := _crossing(units.numbers, held).sum()):
        raise UserError(
            f'"{part.table.names[part.group]}" has subjects on both sides, with {shared:,} rows in '
            f"{title}. Split the tables by subject"
            + (", or set `independent: true` if those are others." if part.is_found else ".")
        )
    _refuse_copies(rows, held, title, independent)
    if not independent:
        units = _with_repeats(units, rows, part.group is not None)
        crossing = np.flatnonzero(held & (_crossing(units.numbers, held) > 0)[units.numbers])
        shared = len(crossing)
        if shared and units.clumps:
            shared = units.clumps.repeating(crossing, np.flatnonzero(~held), len(holdout))
        if shared >= max(3, STRAYS * len(holdout)):
            raise _overlap(shared, len(holdout), title, "repeat or nearly repeat", True)
    dataset = _with_giveaway(dataset, real[~held], units.numbers[~held])
    groups = dataset.groups
    if units.found:
        groups = 2 * len(real) + np.arange(len(dataset.labels))
        groups[real] = 2 * units.numbers + held
        groups = numbered(groups)
    done = f"every trial holds out the {counted(len(holdout), 'row')} of {title}"
    note = _sentence(units.found, done, "and")
    return replace(dataset, groups=groups, fixed_holdout=holdout, split_by="file", units_note=note)


class _Rows:
    """A table's rows, by kind: equal rows are of one kind."""

    def __init__(self, values: Floats, labels: Ints) -> None:
        self.values, self.labels = values, labels
        self.kinds = numbered(row_kinds(values))
        self.firsts, self.sizes = first_rows(self.kinds), np.bincount(self.kinds)

    @cached_property
    def scale(self) -> Scale:
        return Scale.of(self.values, self.firsts)

    def clumps(self) -> Clumps | None:
        """Coarse columns blur the distances, so the others get a look alone."""
        found = self._clumps()
        if found is None and 2 <= len(self.scale.fine) < min(self.scale.varying, _SHARP):
            return _Rows(self.values.take(self.scale.fine, axis=1), self.labels)._clumps()
        return found

    def _clumps(self) -> Clumps | None:
        return clumps(self.values, self.labels, self.firsts, self.kinds, self.scale)


def _given_units(dataset: Dataset, part: Selection, rows: Ints) -> _Units:
    if dataset.groups is None or part.group is None:
        return _Units(np.arange(len(rows)))
    numbers = np.unique(dataset.groups[rows], return_inverse=True)[1]
    clause = f'"{part.table.names[part.group]}" names {counted(numbers.max() + 1, "subject")}'
    return _Units(numbers, (clause,))


def _with_repeats(units: _Units, rows: _Rows, has_subjects: bool) -> _Units:
    """Named subjects account for the rows that are nearly equal, but not for copies across them."""
    count = len(rows.kinds)
    owners = units.numbers[rows.firsts][rows.kinds]
    across = np.bincount(rows.kinds, owners != units.numbers) > 0
    repeated = beyond_chance(rows.values, rows.firsts, rows.sizes * across, STRAYS * count)
    near = None if has_subjects else rows.clumps()
    if near is not None:
        is_free = (rows.sizes > _COMMON * count)[rows.kinds] & (not repeated)
        numbers = numbered(np.where(is_free, count + np.arange(count), near.numbers))
        clause = f"{rows_in_company(numbers):,} rows are equal or nearly equal to another"
        return _Units(numbers, (clause,), near)
    if not repeated:
        return units
    clause = f"{rows_in_company(rows.kinds):,} rows are equal to another"
    numbers = joined(units.numbers, rows.kinds)
    if has_subjects and np.bincount(numbers).max() > max(
        count / 2, np.bincount(units.numbers).max()
    ):
        raise UserError(
            f"{clause}, across so many subjects that they cannot be kept apart. Remove the copies, "
            "or set `group` and `independent: true` if they are chance."
        )
    return _Units(numbers, (*units.found, clause))


def _refuse_interpolation(dataset: Dataset, rows: _Rows) -> None:
    if found := interpolated_classes(rows.values, dataset.labels, rows.firsts, rows.scale):
        raise UserError(
            f"many rows of the {named('class', [dataset.classes[label] for label in found])} lie "
            "on straight lines between others, so the table was oversampled by SMOTE or the like. "
            "Any holdout would leak. Give the table as it was before, and try `smote` as a "
            "generator. If all rows are real, set `independent: true`."
        )


def _crossing(numbers: Ints, held: np.ndarray) -> Ints:
    """For each unit that also has training rows, its holdout rows."""
    inside, sizes = np.bincount(numbers, held).astype(int), np.bincount(numbers)
    return np.where(inside < sizes, inside, 0)


def _refuse_copies(rows: _Rows, held: np.ndarray, title: str, independent: bool) -> None:
    """The user's word covers some equal rows, but not a holdout that is mostly copies."""
    twins, count = _crossing(rows.kinds, held), int(held.sum())
    least = count * (0.5 if independent else STRAYS)
    if (2 * twins == rows.sizes).all():
        raise UserError(f"{title} is the training table. Give rows that it does not have.")
    if beyond_chance(rows.values, rows.firsts, twins, least):
        raise _overlap(twins.sum(), count, title, "repeat", twins.sum() < count / 2)


def _overlap(shared: int, rows: int, title: str, verb: str, may_vouch: bool) -> UserError:
    return UserError(
        f"{shared:,} of the {rows:,} rows of {title} {verb} a training row, so scores there would "
        "be too high. Take them out of one table"
        + (", or set `independent: true` if they are chance." if may_vouch else ".")
    )


def _with_giveaway(dataset: Dataset, rows: Ints, units: Ints) -> Dataset:
    # Rows of one unit and class agree in any column that describes the unit, so they count once.
    if units.max() + 1 < len(rows):
        rows = rows[first_rows(numbered(units * len(dataset.classes) + dataset.labels[rows]))]
    column = giveaway_column(dataset.values, dataset.labels, rows)
    return dataset if column is None else replace(dataset, giveaway=dataset.columns[column])


def _given_times(part: Selection, column: int) -> Floats:
    name = part.table.names[column]
    if column in part.table.doubts:
        raise UserError(f'column "{name}" {part.table.doubts[column]}.')
    times = one_reading(name, [reading[part.rows] for reading in moments(part.table, column)])
    if not np.isfinite(times).all():
        row = part.table.row_name(int(part.rows[np.isfinite(times).argmin()]))
        raise UserError(
            f'the time "{name}" is no date or number in {row}. Give every row its time.'
        )
    return times


def _by_time(
    dataset: Dataset, part: Selection, column: int, times: Floats, units: _Units, share: float
) -> Dataset:
    name, is_given = part.table.names[column], part.time is not None
    clause = (
        f'"{name}" orders the rows' if is_given else f'labels that are near in "{name}" are alike'
    )
    try:
        dataset = split_in_time(dataset, times, units.numbers, share, is_given)
    except UserError as error:
        advice = "Set `time` to another column, or `independent: true` to split at random."
        if is_given:
            advice = "Check `time` and `holdout`."
        if is_given and units.found:
            advice += " To predict the same subjects later on, set `independent` and no `group`."
        raise UserError(f"{clause}, but {error}. {advice}") from None
    assert dataset.fixed_holdout is not None
    done = f"every trial holds out the latest {counted(len(dataset.fixed_holdout), 'row')}"
    return replace(dataset, units_note=_sentence((*units.found, clause), done))


def _sentence(found: tuple[str, ...], done: str, link: str = "so") -> str:
    text = f"{listed(found)}, {link} {done}." if found else f"{done}."
    return text[0].upper() + text[1:]
