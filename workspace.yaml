load_from:
  - python_module:
      module_name: natkey_dagster.defs.definitions
      location_name: natkey
