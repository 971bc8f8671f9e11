"""Erased text taken out of the labels, models and records that lie beside the datasets."""
