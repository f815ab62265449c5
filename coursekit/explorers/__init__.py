"""Sliders: Python renders each frame as SVG, and the browser caches and displays the frames.

explorer.py is the entry point. This module imports nothing, so that the Jupyter server can load
saving.py without matplotlib.
"""
