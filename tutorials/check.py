"""Check your answer to an exercise, and get a hint if it is not right yet.

python tutorials/check.py 03_1            one exercise
python tutorials/check.py 03              all of lesson 3
python tutorials/check.py answers/03_1_inertia.py
"""

import argparse
import runpy
import sys
import traceback
from pathlib import Path
from types import SimpleNamespace

HERE = Path(__file__).resolve().parent


def checker(exercise: Path):
    """Return the function that checks a file such as 03_1_inertia.py, or None."""
    lesson, _, rest = exercise.stem.partition("_")
    file = HERE / "checks" / f"lesson_{lesson}.py"
    checks = runpy.run_path(str(file)) if file.exists() else {}
    return checks.get(f"check_{rest.partition('_')[0]}")


def problem_with(exercise: Path) -> str | None:
    """Return what is wrong with an answer, with a hint, or None if it is right."""
    check = checker(exercise)
    try:
        check(SimpleNamespace(**runpy.run_path(str(exercise))))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if Path(frame.filename) == exercise]
        place = f" (line {lines[-1]})" if lines else ""
        kind = "" if type(error) is AssertionError else f"{type(error).__name__}{place}: "
        return f"{kind}{error}\nHint: {' '.join(check.__doc__.split())}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("exercise", help="its number, its lesson's number, or your file")
    wanted = parser.parse_args().exercise
    files = sorted((HERE / "exercises").glob("*.py"))
    files = [file for file in files if f"{file.stem}_".startswith((f"{wanted}_", f"0{wanted}_"))]
    files = [Path(wanted)] if Path(wanted).is_file() else files
    if not files or not all(map(checker, files)):
        parser.error(f"{wanted} is not an exercise. A file's name must start as in 03_1_inertia.py")
    wrong = 0
    for file in files:
        problem = problem_with(file)
        print(f"{file.name}: {f'not yet. {problem}' if problem else 'correct.'}")
        wrong += problem is not None
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
