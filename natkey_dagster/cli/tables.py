"""natkey tables"""

from natkey_dagster.cli.options import FilesArgument, Format, FormatOption, TemplatesOption
from natkey_dagster.cli.output import heading, noting_empty, print_grid, print_record


def tables(
    files: FilesArgument, format: FormatOption = Format.table, templates: TemplatesOption = None
) -> None:
    """Print the tables in the files. Of a dump, those in each page's last revision."""
    from natkey_dagster.pipeline.files import FileReader
    from natkey_dagster.tables.jsonl import to_record

    reader = FileReader(files, templates or (), paragraphs=False)
    for path in files:
        for table, _ in noting_empty(path, reader.subjects(path)):
            if format is Format.jsonl:
                print_record(to_record(table))
            else:
                kind = "" if table.kind == "data" else f" [{table.kind}]"
                print_grid(table.column_names, table.rows, heading(table) + kind)
