"""Training the shipped model. `fitting` needs the extra `neural`."""
