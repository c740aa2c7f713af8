"""`python -m citemesh.train`, the same command as `citemesh train`."""

import sys

from citemesh.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
