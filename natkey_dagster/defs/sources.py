"""What the user supplies, as assets, so that a change to it makes others stale."""

import dagster as dg

from natkey_dagster.defs.declaring import declared
from natkey_dagster.defs.materializing import Results, materializing
from natkey_dagster.defs.resources import HomeResource


@dg.asset(**declared("label_files", "keys"), kinds={"json"})
def label_files(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    """The files in the home's `labels` folder, from `natkey label` or copied there."""
    yield from materializing(context, home.open(), lambda: False)


@dg.asset(**declared("graph_files", "relations"), kinds={"file"})
def graph_files(context: dg.AssetExecutionContext, home: HomeResource) -> Results:
    """The graph, paragraphs and tables that `natkey train relations` was last given."""
    yield from materializing(context, home.open(), lambda: False)
