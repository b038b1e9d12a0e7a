"""Runs workflows on the rows of a data set, and reports how well each model did."""
