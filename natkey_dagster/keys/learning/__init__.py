"""The parts of the key model. Each learns with scikit-learn and predicts from plain arrays."""
