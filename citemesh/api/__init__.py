"""The Python interface, which the command line uses too."""

from citemesh.api.trained_model import TrainedModel, load_model
from citemesh.api.warehouse import Warehouse, open_warehouse
from citemesh.readers.format import ReadOptions

__all__ = ["ReadOptions", "TrainedModel", "Warehouse", "load_model", "open_warehouse"]
