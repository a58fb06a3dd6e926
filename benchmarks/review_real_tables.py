"""Scores the review and its repairs on the real problems in tests/review/real_problems/.

Run: python benchmarks/review_real_tables.py
"""

import sys
from collections import Counter
from pathlib import Path

from olslab import review

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from review import real_problems


def main() -> None:
    right: Counter[tuple[str, str]] = Counter()
    curves = []
    for problem in real_problems.PROBLEMS:
        frame, name = real_problems.table(problem), problem["name"]
        for way in real_problems.told, real_problems.untold:
            result = review(frame, **way(problem))
            faults = real_problems.faults(problem, result.to_dict())
            right[problem["set"], way.__name__] += not faults
            if faults:
                print(f"{name} ({problem['set']}, {way.__name__}): {'; '.join(faults)}")
            has_curve = "nonlinearity" in problem["raise"] and result.checks["nonlinearity"].flagged
            if has_curve and way is real_problems.told:
                curves.append((name, result.repaired().checks["nonlinearity"].status))

    print("\n| Set | Problems | Right, told the model | Right, from columns alone |")
    print("|---|--:|--:|--:|")
    for name, count in Counter(own["set"] for own in real_problems.PROBLEMS).items():
        print(f"| {name} | {count} | {right[name, 'told']} | {right[name, 'untold']} |")
    left = {name: status for name, status in curves if status != "pass"}
    print(f"\nThe repair clears {len(curves) - len(left)} of {len(curves)} missing curves: {left}")


if __name__ == "__main__":
    main()
