from natkey_dagster.cli.main import main

main()
