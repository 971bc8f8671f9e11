"""One file for each asset that is partitioned by wiki and dump date, named after it."""

from natkey_dagster.pipeline.stages import (
    containment_index,
    dump_files,
    extracted_tables,
    key_features,
    key_predictions,
    relation_predictions,
    row_changes,
    table_families,
    table_histories,
    table_joins,
    typed_values,
    wiki_templates,
)

STAGES = (
    dump_files.STAGE,
    wiki_templates.STAGE,
    extracted_tables.STAGE,
    table_histories.STAGE,
    typed_values.STAGE,
    table_families.STAGE,
    key_features.STAGE,
    key_predictions.STAGE,
    row_changes.STAGE,
    containment_index.STAGE,
    table_joins.STAGE,
    relation_predictions.STAGE,
)
"""Each after those that it reads."""
