"""Figures: Vega-Lite specs, and their rendering as SVG, PDF or PNG."""
