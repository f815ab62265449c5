"""How often `ck.report` is right, on seeds that no test uses: `python -m benchmarks.reports`."""

from tests.support.scenarios import SCENARIOS, compute_mean_score

SAMPLE_COUNT, FIRST_SEED = 400, 10_000


def main() -> None:
    """Print one Markdown row for each scenario."""
    print("| Data | Outcome | Share |\n|---|---|--:|")
    for scenario in SCENARIOS.values():
        score = compute_mean_score(scenario.trial, SAMPLE_COUNT, FIRST_SEED)
        print(f"| {scenario.data} | {scenario.outcome} | {score:.1%} |", flush=True)


if __name__ == "__main__":
    main()
