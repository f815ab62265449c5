"""Correct digits on NIST's certified sets: `python -m benchmarks.accuracy DIRECTORY`.

DIRECTORY holds NAME.csv for each set (a header, then x,y) and certified.json, which maps each NAME
to {"coefficients": [constant first]}.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from numpy.polynomial import Polynomial

import coursekit as ck

METHODS = {
    "`ck.fit_polynomial`": lambda x, y, degree: ck.fit_polynomial(x, y, degree).coefficients,
    "`Polynomial.fit`": lambda x, y, degree: Polynomial.fit(x, y, degree).convert().coef,
    "`vander` + `lstsq`": lambda x, y, degree: np.linalg.lstsq(
        np.vander(x, degree + 1, increasing=True), y, rcond=None
    )[0],
}


def count_correct_digits(method, path, certified):
    """Return the log relative error of the least accurate coefficient."""
    certified = np.array(certified, dtype=float)
    actual = method(*np.loadtxt(path, delimiter=",", skiprows=1, unpack=True), len(certified) - 1)
    return abs(np.log10(np.abs(actual / certified - 1).max().clip(1e-15, 1)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    directory = parser.parse_args().directory
    sets = json.loads((directory / "certified.json").read_text(encoding="utf-8"))
    print("| |", " | ".join(sets), "| Mean |\n|---|" + "--:|" * (len(sets) + 1))
    for name, method in METHODS.items():
        digits = [
            count_correct_digits(method, directory / f"{s}.csv", sets[s]["coefficients"])
            for s in sets
        ]
        print(f"| {name} |", " | ".join(f"{d:.1f}" for d in [*digits, np.mean(digits)]), "|")
