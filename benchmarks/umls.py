"""Load invented UMLS files with a real release's row counts and widths; report time and memory.

At full size this needs about 4 GB of temporary disk space.
"""

import tempfile
from pathlib import Path

import duckdb
from isal import igzip

from benchmarks import harness

PART_BYTES = 1 << 30  # Of text. Parts end in the middle of a row, as NLM's may.
SLICE_ROWS = 1_000_000

_CUI = "'C' || (1000000 + {})"
_ROWS = {
    "MRCONSO": (
        21_000_000,
        f"""concat_ws('|', {_CUI.format("n // 6")}, if(n % 3 = 2, 'SPA', 'ENG'),
            if(n % 6 = 0, 'P', 'S'), 'L' || n, 'PF', 'S' || n, 'Y', 'A' || n, '', 'M' || n // 6,
            'D' || (100000 + n % 30000), if(n % 20 = 0, 'MSH', 'SNOMEDCT_US'), 'SY', n // 6,
            md5(n::varchar)[:12] || ' disorder of the "' || n % 977 || '" region', 0,
            if(n % 11 = 10, 'O', 'N'), 256, '')""",
    ),
    "MRREL": (
        105_000_000,
        f"""concat_ws('|', {_CUI.format("n // 30")}, 'A' || n // 5, 'SCUI',
            ['PAR', 'CHD', 'RB', 'RN', 'RO', 'SY', 'RQ', 'SIB', 'AQ', 'RO'][n % 10 + 1],
            {_CUI.format("n // 2 * 7919 % 3500000")}, 'A' || n // 7, 'SCUI', 'has_part',
            'R' || n, '', 'SNOMED', 'SNOMED', '', '', 'N', '', '')""",
    ),
    "MRSTY": (
        3_800_000,
        f"""concat_ws('|', {_CUI.format("n")}, 'T047', 'B2.2.1', 'Type ' || n % 127,
            'AT' || n, '', '')""",
    ),
}


def write_parts(folder: Path, name: str, count_rows: int, row: str) -> int:
    """Returns the size of the text."""
    size = 0
    for start in range(0, count_rows, SLICE_ROWS):
        stop = min(start + SLICE_ROWS, count_rows)
        query = f"select {row} || chr(10) from range({start}, {stop}) as rows (n)"
        for lines in duckdb.sql(query).to_arrow_table().column(0).chunks:
            text = memoryview(lines.buffers()[2])
            while text:
                part, used = divmod(size, PART_BYTES)
                piece, text = text[: PART_BYTES - used], text[PART_BYTES - used :]
                with igzip.open(folder / f"{name}.RRF.a{chr(97 + part)}.gz", "ab", 1) as file:
                    file.write(piece)
                size += len(piece)
    return size


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--share", type=float, default=1.0, help="of the real number of rows")
    share = parser.parse_args().share
    with tempfile.TemporaryDirectory() as scratch:
        folder, warehouse = Path(scratch, "META"), Path(scratch, "umls.duckdb")
        folder.mkdir()
        counts = {name: int(share * count) for name, (count, _) in _ROWS.items()}
        size = sum(write_parts(folder, name, counts[name], _ROWS[name][1]) for name in _ROWS)
        run = harness.timed(*harness.CITEMESH, "ingest", folder, "--warehouse", warehouse)
        print(run.output)
        harness.publish(
            "results.md",
            "umls",
            ["Rows read", "Text", "Time", "Peak memory", "Warehouse"],
            [
                [
                    f"{sum(counts.values()):,}",
                    f"{size / 1e9:.1f} GB",
                    f"{run.seconds:.0f} s",
                    f"{run.peak_megabytes / 1e3:.1f} GB",
                    f"{warehouse.stat().st_size / 1e9:.1f} GB",
                ]
            ],
        )


if __name__ == "__main__":
    main()
