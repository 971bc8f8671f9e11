"""Natural key discovery: candidates, features, the model, baselines and evaluation."""
