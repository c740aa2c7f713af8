"""One module or package per experiment, named after it. Each offers an `EXPERIMENT`."""
