"""Figure 3 of the paper."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import polars as pl

from natkey_dagster.keys.scoring import KINDS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def precision_recall_figure(curves: Mapping[str, pl.DataFrame]) -> "Figure":
    """A panel for each kind of key. A method without a threshold to vary is a dot.

    Each method is drawn thinner than the one before, so that all show where they coincide.
    """
    from matplotlib import colormaps
    from matplotlib.figure import Figure

    figure = Figure(figsize=(14, 4.5))
    figure.subplots_adjust(left=0.05, right=0.82)
    for kind, panel in zip(KINDS, figure.subplots(1, len(KINDS), sharey=True), strict=True):
        for index, (method, curve) in enumerate(curves.items()):
            points = curve.filter(kind=kind)
            size = 1 + 4 * (len(curves) - 1 - index) / max(len(curves) - 1, 1)
            panel.plot(
                points["recall"],
                points["precision"],
                "o" if len(points) == 1 else ("-", "--", ":")[index % 3],
                color=colormaps["tab20"](2 * index % 20 + index // 10 % 2),
                linewidth=size,
                markersize=3 * size,
                label=method,
            )
        panel.set(title=f"{kind} key", xlabel="recall", xlim=(0, 1), ylim=(0, 1.02))
        panel.grid(alpha=0.3)
    figure.axes[0].set_ylabel("precision")
    figure.axes[-1].legend(loc="upper left", bbox_to_anchor=(1.02, 1))
    return figure
