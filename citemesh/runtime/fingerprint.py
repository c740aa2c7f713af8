"""Telling whether two runs, or two machines, have the same citemesh."""

import hashlib
from functools import cache

from citemesh.runtime.locations import PACKAGE, SQL_ROOT


@cache
def code_fingerprint() -> str:
    digest = hashlib.sha256()
    for folder, pattern in ((PACKAGE, "*.py"), (SQL_ROOT, "*.sql")):
        # A wheel has the notebooks inside the package, and a checkout does not.
        for source in sorted({*folder.rglob(pattern)} - {*folder.glob("notebooks/*")}):
            digest.update(source.read_text("utf-8").encode())
    return digest.hexdigest()[:16]
