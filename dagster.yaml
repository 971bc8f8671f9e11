# For `dagster dev` in this folder. `natkey ui` uses the instance in the home instead.
telemetry:
  enabled: false
