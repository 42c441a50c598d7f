"""Compare the three matchers, before and after sync, and the paper's own search."""

from statistics import fmean

from sync_cases import cases, parser, score

SCENARIOS = ("intact", "mild", "harsh", "reference")
SETTINGS = {
    "turbo": {},
    "clusmatch": {"matcher": "clusmatch"},
    "progmatch": {"matcher": "progmatch"},
    "turbo, no rounds": {"rounds": 0},
    "clusmatch, no rounds": {"matcher": "clusmatch", "rounds": 0},
    "progmatch, no rounds": {"matcher": "progmatch", "rounds": 0},
    "turbo, search by record": {"search": "records"},
}


def main():
    args = parser(__doc__).parse_args()
    print(f"| Error / match F1 | {' | '.join(SCENARIOS)} |\n|{' --- |' * (len(SCENARIOS) + 1)}")
    for name, options in SETTINGS.items():
        cells = []
        for scenario in SCENARIOS:
            errors, matches = zip(
                *(score(c, **options) for c in cases(args, scenario)), strict=True
            )
            cells.append(f"{fmean(errors):.3f} / {fmean(matches):.3f}")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
