"""Figure 3 of the paper."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import polars as pl

from natkey_dagster.keys.scoring import KINDS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def precision_recall_figure(curves: Mapping[str, pl.DataFrame]) -> "Figure":
    """A panel for each kind of key. A method without a threshold to vary is a dot."""
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    figure = Figure(figsize=(14, 4.5))
    figure.subplots_adjust(left=0.05, right=0.82)
    for kind, panel in zip(KINDS, figure.subplots(1, len(KINDS), sharey=True), strict=True):
        for index, (method, curve) in enumerate(curves.items()):
            points = curve.filter(kind=kind)
            style = "o" if len(points) == 1 else "-"
            colour = colormaps["tab20"](index % 20)
            panel.plot(points["recall"], points["precision"], style, color=colour, label=method)
        panel.set(title=f"{kind} key", xlabel="recall", xlim=(0, 1), ylim=(0, 1.02))
        panel.grid(alpha=0.3)
    figure.axes[0].set_ylabel("precision")
    figure.axes[-1].legend(loc="upper left", bbox_to_anchor=(1.02, 1))
    return figure
