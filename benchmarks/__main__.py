"""Every benchmark, each beside its peer: `python -m benchmarks [PART...]`."""

import argparse

from benchmarks import calls, files, notebooks

PARTS = {
    "fitting": calls.benchmark_fitting,
    "files": files.benchmark_files,
    "sliders": notebooks.benchmark_sliders,
    "lessons": notebooks.benchmark_lessons,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - PARTS.keys():
    parser.error(f"there is no part called {unknown.pop()}")

for part in parts:
    print("\n| Work | Peer | Ours, ms | Peer, ms | Peer ÷ ours |\n|---|---|--:|--:|--:|")
    for work, peer, seconds, peer_seconds in PARTS[part]():
        times = [f"{1000 * t:,.{2 if t < 0.01 else 0}f}" for t in (seconds, peer_seconds)]
        ratio = peer_seconds / seconds
        print(
            "|", " | ".join([work, peer, *times, f"{ratio:.{1 + (ratio < 1)}f}"]), "|", flush=True
        )
