"""Whether two linear forms f and g can both be positive at one point of a box, and where.

They can, unless some blend t·f + (1 - t)·g, with t from 0 to 1, is nowhere positive. A blend is
linear, so it is highest at a corner, and no solver is needed. Many pairs are tested at once.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from race_tui.support.arrays import Bools, Floats, Ints
from race_tui.support.exact import as_written

DOUBT = 2.0
"""Values are in units of their own rounding error. Within this of zero, the sign is unknown."""


@dataclass(frozen=True, eq=False)
class Forms:
    """Linear forms base + slope · x, one per column, where x has a value per open cell.

    In a bounded cell x runs from -1 to 1. In a cell with one end, that end is at 0.
    """

    base: Floats
    slope: Floats
    """Cells by forms."""

    def __neg__(self) -> "Forms":
        return Forms(-self.base, -self.slope)

    def take(self, forms: Ints) -> "Forms":
        return Forms(self.base[forms], self.slope.take(forms, axis=1))

    def blend(self, other: "Forms", t: Floats) -> "Forms":
        return Forms(t * self.base + (1 - t) * other.base, t * self.slope + (1 - t) * other.slope)


@dataclass(frozen=True, eq=False)
class Unbounded:
    """Which cells have no lower and no upper end: cells by forms."""

    below: Bools
    above: Bools

    @property
    def either(self) -> Bools:
        return self.below | self.above

    def escapes(self, slope: Floats) -> Bools:
        """The cells along which a form grows without limit."""
        return ((slope > 0) & self.above) | ((slope < 0) & self.below)


def highest(forms: Forms, unbounded: Unbounded | None) -> Floats:
    """Each form's greatest value on its box."""
    if unbounded is None:
        return np.asarray(forms.base + np.abs(forms.slope).sum(axis=0))
    height = forms.base + np.abs(forms.slope * ~unbounded.either).sum(axis=0)
    return np.where(unbounded.escapes(forms.slope).any(axis=0), np.inf, height)


def both_positive(f: Forms, g: Forms, unbounded: Unbounded | None) -> tuple[Bools, Bools]:
    """Where both surely can be positive at one point, and where rounding leaves doubt."""
    if unbounded is None:
        return _walk_corners(f, g)
    least, most, contested = _finite_blends(f, g, unbounded)
    # If every blend grows without limit, both forms can be made as large as is wished.
    sure, doubtful = least > most + 1e-9, np.zeros(len(least), dtype=bool)
    left = np.flatnonzero(~sure)
    bounded = ~unbounded.either.take(left, axis=1)
    cells = np.flatnonzero(bounded.any(axis=1))
    f, g = (Forms(h.base[left], h.slope[cells].take(left, axis=1) * bounded[cells]) for h in (f, g))
    first, last = (f.blend(g, t[left].clip(0, 1)) for t in (most, least))
    sure[left], doubtful[left] = _walk_corners(first, last)
    return sure, (doubtful | contested) & ~sure


def _finite_blends(f: Forms, g: Forms, unbounded: Unbounded) -> tuple[Floats, Floats, Bools]:
    """The least and greatest t whose blend has a finite maximum. The range may be empty.

    Also whether rounding could change that: two cells limit t to nearly the same single value.
    """
    f_escapes, g_escapes = unbounded.escapes(f.slope), unbounded.escapes(g.slope)
    size = np.abs(f.slope) + np.abs(g.slope)
    flat_at = np.abs(g.slope) / (size + (size == 0))
    least, most = (flat_at * g_escapes).max(axis=0), np.maximum(flat_at, ~f_escapes).min(axis=0)
    together = (f_escapes & g_escapes & ((f.slope > 0) == (g.slope > 0))).any(axis=0)
    binding = (f_escapes | g_escapes) & (np.abs(flat_at - most) <= 1e-9)
    contested = (least > most - 1e-9) & (binding.sum(axis=0) > 1)
    return np.where(together, 2, least), most, contested


def _walk_corners(f: Forms, g: Forms) -> tuple[Bools, Bools]:
    """Whether the maximum of min(f, g) on a bounded box is surely positive, and if in doubt.

    Corner a favours f and corner b favours g; `af` is f at a, and so on. The best point between
    them bounds the maximum from below. The blend that is equal at both bounds it from above, and
    its best corner replaces a or b, until the bounds agree on the sign.
    """
    sure, doubtful = np.zeros((2, len(f.base)), dtype=bool)
    live = np.arange(len(f.base))
    (af, ag), (bf, bg) = _corner(f, g, f.slope), _corner(f, g, g.slope)
    upper = np.minimum(af, bg)
    for _ in range(len(f.slope) + 2):
        f_falls, g_rises = np.maximum(af - bf, 0), np.maximum(bg - ag, 0)
        length = f_falls + g_rises + 1e-30
        along = ((af - ag) / length).clip(0, 1)
        lower = np.minimum(af + along * (bf - af), ag + along * (bg - ag))
        undecided = (lower <= DOUBT) & (upper >= -DOUBT)
        sure[live], doubtful[live] = lower > DOUBT, undecided
        kept = np.flatnonzero(undecided & (upper - lower > 1))
        if not len(kept):
            break
        live, f, g, t = live[kept], f.take(kept), g.take(kept), (g_rises / length)[kept]
        cf, cg = _corner(f, g, t * f.slope + (1 - t) * g.slope)
        upper = np.minimum(upper[kept], t * cf + (1 - t) * cg)
        favours_f = cf > cg
        af, ag = np.where(favours_f, cf, af[kept]), np.where(favours_f, cg, ag[kept])
        bf, bg = np.where(favours_f, bf[kept], cf), np.where(favours_f, bg[kept], cg)
    return sure, doubtful


def _corner(f: Forms, g: Forms, direction: Floats) -> tuple[Floats, Floats]:
    """f and g at the corner that lies furthest in a direction."""
    corner = np.copysign(1.0, direction)
    return (
        f.base + np.einsum("cp,cp->p", f.slope, corner),
        g.base + np.einsum("cp,cp->p", g.slope, corner),
    )


def blends(f: Forms, g: Forms) -> Iterator[Forms]:
    """The blends whose maximum can be lowest: f, g, and per cell the one that ignores that cell."""
    yield f
    yield g
    for of_f, of_g in zip(np.abs(g.slope), np.abs(f.slope), strict=True):
        size = of_f + of_g
        of_f = of_f + (size == 0)
        # Dividing last keeps the flat slope at exactly zero.
        scale = 1 / (of_f + of_g)
        slope = of_f * f.slope
        slope += of_g * g.slope
        slope *= scale
        yield Forms((of_f * f.base + of_g * g.base) * scale, slope)


def extent(forms: Iterable[Forms], unbounded: Unbounded | None) -> tuple[Floats, Floats]:
    """The range of each cell's x in which all the forms can be positive: cells by forms, twice.

    Each form is taken alone, with the other cells at their most favourable values. `rising` and
    `falling` hold the steepest slope relative to a form's maximum. Its inverse is how far x can
    move from its best end before that form reaches zero.
    """
    rising: Floats = np.zeros(1)
    falling: Floats = np.zeros(1)
    low, high = np.full(1, -np.inf), np.full(1, np.inf)
    nowhere = np.zeros(1, dtype=bool)
    half_width = 1.0 if unbounded is None else ~unbounded.either
    for form in forms:
        reach = form.slope if unbounded is None else form.slope * half_width
        height = form.base + np.abs(reach).sum(axis=0) - DOUBT
        pull = form.slope * (1 / np.maximum(height, 1e-30))
        if unbounded is None:
            nowhere = nowhere | (height <= 0)
        else:
            escapes = unbounded.escapes(form.slope)
            count = escapes.sum(axis=0)
            nowhere = nowhere | ((height <= 0) & (count == 0))
            pull *= count == 0
            # If a form grows without limit along one cell alone, only that cell is limited.
            alone = escapes & (count == 1)
            edge = -height / np.where(alone, form.slope, 1)
            low = np.maximum(low, np.where(alone & (form.slope > 0), edge, -np.inf))
            high = np.minimum(high, np.where(alone & (form.slope < 0), edge, np.inf))
        rising, falling = np.maximum(rising, pull), np.minimum(falling, pull)
    with np.errstate(divide="ignore", over="ignore"):
        low = np.maximum(low, half_width - 1 / np.abs(rising))
        high = np.minimum(high, 1 / np.abs(falling) - half_width)
    low[:, nowhere], high[:, nowhere] = np.inf, -np.inf
    return low, high


def lowest_peak(forms: Iterable[Forms], guesses: Floats) -> tuple[Floats, Floats]:
    """The smallest of the forms' maxima on the box: now, and after fixing each cell.

    `guesses` are likely values by cells by forms, and the second result is the mean over those
    values. The minimum is taken anew after fixing a cell, because the form that is lowest now may
    ignore that cell.
    """
    now: Floats = np.full(guesses.shape[2], np.inf, dtype=np.float32)
    after, fixed = np.full_like(guesses, np.inf), np.empty_like(guesses)
    for form in forms:
        reach = np.abs(form.slope)
        peak = form.base + reach.sum(axis=0)
        np.minimum(now, peak, out=now)
        np.multiply(form.slope, guesses, out=fixed)
        fixed += peak - reach
        np.minimum(after, fixed, out=after)
    return np.maximum(now, 0), np.maximum(after, 0).mean(axis=0)


@dataclass(frozen=True)
class ExactForm:
    """A form in the table's units, for what rounding cannot decide."""

    base: Fraction
    slope: list[Fraction]
    strict: bool
    """Whether zero fails the condition."""

    def __neg__(self) -> "ExactForm":
        return ExactForm(-self.base, [-slope for slope in self.slope], not self.strict)


def both_hold_exactly(
    f: ExactForm, g: ExactForm, low: Sequence[float], high: Sequence[float]
) -> bool:
    """The same test as `both_positive`, for one pair, in fractions."""
    opposed = [(abs(b), abs(a)) for a, b in zip(f.slope, g.slope, strict=True) if a * b < 0]
    for of_f, of_g in [(Fraction(1), Fraction(0)), (Fraction(0), Fraction(1)), *opposed]:
        height = of_f * f.base + of_g * g.base
        for a, b, least, most in zip(f.slope, g.slope, low, high, strict=True):
            if slope := of_f * a + of_g * b:
                end = most if slope > 0 else least
                if np.isinf(end):
                    break
                height += slope * as_written(end)
        else:
            if height < 0 or (height == 0 and ((of_f and f.strict) or (of_g and g.strict))):
                return False
    return True
