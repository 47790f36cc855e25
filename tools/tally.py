"""tally.py FOLDER: sums up the steps of tools/test, each a NAME.status with or without a JUnit report NAME.xml."""

import sys
from pathlib import Path
from xml.etree import ElementTree


def outcomes(step: Path) -> list[tuple[str, bool]]:
    report, succeeded = step.with_suffix(".xml"), step.read_text().strip() == "0"
    cases = ElementTree.parse(report).iter("testcase") if report.exists() else iter(())
    found = [(f"{step.stem}: {case.get('classname')} {case.get('name')}",
              case.find("failure") is None and case.find("error") is None)
             for case in cases if case.find("skipped") is None]
    if not found or (not succeeded and all(passed for _, passed in found)):
        found.append((step.stem, succeeded))
    return found


def main() -> int:
    checks = [check for step in sorted(Path(sys.argv[1]).glob("*.status")) for check in outcomes(step)]
    failed = [name for name, passed in checks if not passed]
    for name in failed:
        print("FAILED", name)
    print(f"{len(checks) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
