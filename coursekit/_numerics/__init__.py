"""Numerical methods that give the lessons' results faster, or with less round-off error."""
