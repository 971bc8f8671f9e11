"""The paper's experiments: baselines, its forest, cross-validation and scores."""
