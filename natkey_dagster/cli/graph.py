"""A command's work shown in Dagster, which is imported only once that work is done."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from natkey_dagster.store.home import Home


def update_graph(home: "Home") -> None:
    from natkey_dagster.defs.catching_up import catch_up
    from natkey_dagster.defs.instance import opened

    with opened(home) as instance:
        catch_up(instance, home)
