"""The natkey command: arguments in, results out. Heavy libraries load inside each command."""
