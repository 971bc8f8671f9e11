"""The corpus figures as SVG. No text from a wiki goes into a plot."""

import datetime
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from natkey_dagster.outputs.report.figures import KEY_SHAPES, PROBABILITY_BINS, Figures

GLOBAL, LOCAL, PLAIN, MUTED = "#0f8b7d", "#d9912b", "#5f7fa8", "#7b8494"
STYLE = Path(__file__).with_suffix(".mplstyle")
HISTORY_LENGTHS = {"1": 1, "2–3": 3, "4–9": 9, "10–29": 29, "30–99": 99, "100+": 2**63}


class Plot(NamedTuple):
    name: str
    title: str
    draw: Callable[[Axes, Figures], None]


def _key_shapes(axes: Axes, figures: Figures) -> None:
    counts = [figures.key_shapes[shape] for shape in KEY_SHAPES]
    bars = axes.barh(KEY_SHAPES, counts, 0.7, color=[GLOBAL, GLOBAL, LOCAL, LOCAL, MUTED])
    axes.bar_label(bars, [f"{count:,}" for count in counts], padding=4)
    axes.set_xlim(0, 1.15 * max(*counts, 1))
    axes.invert_yaxis()
    axes.xaxis.set_visible(False)
    axes.spines["bottom"].set_visible(False)


def _probabilities(axes: Axes, figures: Figures) -> None:
    bins = range(PROBABILITY_BINS)
    middles = [(position + 0.5) / PROBABILITY_BINS for position in bins]
    counts = [figures.probabilities[position] for position in bins]
    axes.bar(middles, counts, 0.85 / PROBABILITY_BINS, color=PLAIN)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _count_upwards(axes)


def _growth(axes: Axes, figures: Figures) -> None:
    if figures.growth:
        months = range(min(figures.growth), max(figures.growth) + 2)
        days = date2num([datetime.date(month // 12, month % 12 + 1, 1) for month in months])
        counts = list(accumulate(figures.growth[month] for month in months[:-1]))
        axes.stairs(counts, days, fill=True, color=PLAIN, alpha=0.25)
        axes.stairs(counts, days, baseline=None, color=PLAIN, linewidth=1.5)
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3, maxticks=6))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    _count_upwards(axes)


def _history_lengths(axes: Axes, figures: Figures) -> None:
    counts = dict.fromkeys(HISTORY_LENGTHS, 0)
    for length, count in figures.history_lengths.items():
        counts[next(name for name, most in HISTORY_LENGTHS.items() if length <= most)] += count
    axes.bar(list(counts), list(counts.values()), 0.75, color=PLAIN)
    _count_upwards(axes)


def _count_upwards(axes: Axes) -> None:
    axes.set_ylim(0, max(axes.get_ylim()[1], 1))
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="y")


PLOTS = (
    Plot("keys", "Data tables by kind of key", _key_shapes),
    Plot("probabilities", "Keys by probability", _probabilities),
    Plot("growth", "Data tables over time", _growth),
    Plot("versions", "Histories by number of versions", _history_lengths),
)


def write_plots(figures: Figures, folder: Path) -> None:
    with style.context(["default", STYLE]):
        for plot in PLOTS:
            figure = Figure()
            plot.draw(figure.subplots(), figures)
            metadata = {"Date": None, "Creator": None}
            figure.savefig(folder / f"{plot.name}.svg", metadata=metadata)
