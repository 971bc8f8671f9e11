"""From labels and graphs to models, with their evaluation and their record in MLflow."""
