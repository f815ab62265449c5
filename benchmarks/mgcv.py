"""`ck.report` beside R's mgcv on public data: `python -m benchmarks.mgcv [--refit]`."""

import argparse
import csv
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

import coursekit as ck
from tests.support import real_pairs

COLLECTIONS = ["first", "second"]
ROW_FORMATS = {
    "interval_score_ratio": ("Interval score ÷ mgcv's", ".3f"),
    "rmse_ratio": ("RMSE ÷ mgcv's", ".3f"),
    "coverage": ("Coverage of the 95% interval", ".1%"),
    "trusted_count": ("Trusted", "d"),
    "wrongly_trusted_count": ("Trusted, with over 2× mgcv's score or 1.5× its RMSE", "d"),
    "negative_interval_count": ("Trusted, with an interval below zero although no y is", "d"),
}


def refit_mgcv(rscript: str) -> None:
    """Cross-validate mgcv on every pair, and store its scores in the list of pairs."""
    pairs, tables = real_pairs.read_pairs(), []
    for index, pair in enumerate(pairs):
        x, y = real_pairs.load_xy(**pair)
        tables.append(np.column_stack([np.full(len(x), index), x, y, real_pairs.assign_folds(x)]))
    rows = np.vstack(tables)
    text = "pair,x,y,fold\n" + "".join(",".join(map(str, row)) + "\n" for row in rows.tolist())
    command = [rscript, str(Path(__file__).with_suffix(".R"))]
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    results = np.loadtxt(output.stdout.splitlines(), delimiter=",")
    indices, _, y, folds = rows.T
    for index, pair in enumerate(pairs):
        is_scored = (indices == index) & (folds != real_pairs.ALWAYS_TRAINING)
        score, rmse, _ = real_pairs.score_predictions(y[is_scored], *results[is_scored].T)
        pair.update(mgcv_rmse=f"{rmse:.6g}", mgcv_interval_score=f"{score:.6g}")
    with real_pairs.PAIRS_PATH.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(pairs[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(pairs)


def measure_report_times(collection: str) -> list[float]:
    """Return the CPU seconds of one report on each pair."""
    times = []
    for pair in real_pairs.read_pairs():
        if pair["collection"] == collection:
            x, y = real_pairs.load_xy(**pair)
            start = time.process_time()
            ck.report(x, y)
            times.append(time.process_time() - start)
    return times


def main() -> None:
    """Print a Markdown table with a column for each collection of pairs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--refit", action="store_true", help="run R, and store mgcv's scores")
    if parser.parse_args().refit:
        refit_mgcv(shutil.which("Rscript") or parser.error("--refit needs Rscript with mgcv"))
    summaries = [real_pairs.summarise_collection(name) for name in COLLECTIONS]
    times = [measure_report_times(name) for name in COLLECTIONS]
    print("| |", " | ".join(f"{len(each)} pairs" for each in times), "|\n|---|--:|--:|")
    for field, (label, spec) in ROW_FORMATS.items():
        print(f"| {label} |", *(f"{getattr(summary, field):{spec}} |" for summary in summaries))
    print("| Median time of one report, ms |", *(f"{1000 * np.median(t):.1f} |" for t in times))


if __name__ == "__main__":
    main()
