"""The search for a cut-off is in `citemesh.scoring.cut_offs`."""

from citemesh.scoring.cut_offs import best_cut_off

__all__ = ["best_cut_off"]
