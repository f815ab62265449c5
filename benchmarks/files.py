"""`read_columns` against pandas. `python -m benchmarks.files` measures files at the size limit."""

import io
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd

import coursekit as ck
from benchmarks.calls import compare_times, draw_sample

FILE_BYTES = 99_000_000
# The header, and a template that makes a row from three integers.
STYLES = {
    "plain": ("x,y", "{0}.{1},{2}.{1}"),
    "wide": ("x,y" + ",more" * 198, "{0}.{1},{2}.{1}" + ",{1}" * 198),
    "quoted": ('"x","place","y"', '"{0}.{1}","Café, north","${2},{1}0.50"'),
    "dated": ("x,y", "19{0}-03-14 06:30:00,{2}.{1}"),
}
# This runs in a process of its own. Linux reports the peak memory in kB.
MEASUREMENT_SCRIPT = r"""
import re, sys, time, coursekit
coursekit.read_columns(sys.argv[1], "x", "y")
print(re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1], time.process_time())
"""


def read_with_coursekit(path):
    with redirect_stdout(io.StringIO()):
        return ck.read_columns(path, "x", "y")


def read_with_pandas(path):
    return pd.read_csv(path, usecols=["x", "y"]).to_numpy().T


def read_without_subtotals(path):
    """Use pandas, and drop the subtotals by their known label."""
    frame = pd.read_csv(path)
    return frame.loc[~frame["group"].str.endswith("Total"), ["x", "y"]].to_numpy().T


def write_subtotals(path, group_count):
    """Write groups of four rows, each followed by its subtotal."""
    lines = ["group,x,y"]
    for index, rows in enumerate(np.random.default_rng(0).integers(100, 900, (group_count, 4, 2))):
        lines += [f"G{index},{x},{y}" for x, y in rows]
        lines.append(f"G{index} Total,{rows[:, 0].sum()},{rows[:, 1].sum()}")
    path.write_text("\n".join(lines), encoding="utf-8")


def benchmark_files():
    """Yield the work, the peer, and the median seconds of each."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "table.csv"
        for row_count in 10**4, 10**6:
            x, y = draw_sample(row_count)
            pd.DataFrame({"x": x.round(5), "place": "north", "y": y.round(5)}).to_csv(path)
            seconds = compare_times(read_with_coursekit, read_with_pandas, path)
            yield f"`read_columns`, {row_count:,} rows", "`pandas.read_csv`", *seconds
        write_subtotals(path, 2000)
        seconds = compare_times(read_with_coursekit, read_without_subtotals, path)
        yield (
            "`read_columns`, 10,000 rows with 2,000 subtotals",
            "pandas, given the label",
            *seconds,
        )


def measure_large_files():
    """Print the peak memory and the CPU time for a file of each style."""
    integers = np.random.default_rng(0).integers(10, 99, (1000, 3))
    print("| 99 MB file | Rows | Peak, MB | Peak ÷ file | Seconds |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "table.csv"
        for style, (header, template) in STYLES.items():
            rows = "".join(template.format(*row) + "\n" for row in integers).encode()
            repeat_count = FILE_BYTES // len(rows)
            row_count = len(integers) * repeat_count
            path.write_bytes(f"{header}\n".encode() + rows * repeat_count)
            command = [sys.executable, "-c", MEASUREMENT_SCRIPT, path]
            output = subprocess.check_output(command, text=True)
            assert output.startswith(f"Read {row_count:,} rows"), output
            peak_kb, seconds = map(float, output.split()[-2:])
            print(
                f"| {style} | {row_count:,} | {peak_kb * 1024 / 1e6:,.0f} "
                f"| {peak_kb * 1024 / FILE_BYTES:.1f} | {seconds:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    measure_large_files()
