"""The other programs, each in an environment of its own."""

import subprocess
import sys
import venv
from pathlib import Path

from benchmarks.harness import ROOT

REQUIREMENTS = {
    "annif": "annif[omikuji]==1.5.*",
    "pubmed_parser": "pubmed-parser==0.5.1",
    "pubmedparser2": "pubmedparser2==2.1.*",
}


def programs_of(peer: str) -> Path:
    """The folder of the peer's executables. The first call installs it."""
    home = ROOT / ".peers" / peer
    programs = home / ("Scripts" if sys.platform == "win32" else "bin")
    if not (home / "installed").exists():
        venv.create(home, with_pip=True)
        install = [programs / "python", "-m", "pip", "install", "--quiet", REQUIREMENTS[peer]]
        subprocess.run(install, check=True)
        (home / "installed").touch()
    return programs
