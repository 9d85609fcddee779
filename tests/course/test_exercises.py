import runpy
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

TUTORIALS = Path(__file__).parents[2] / "tutorials"
NAMES = sorted(file.name for file in (TUTORIALS / "exercises").glob("*.py"))
problem_with = runpy.run_path(str(TUTORIALS / "check.py"))["problem_with"]


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_passes_and_the_starter_fails(name):
    assert problem_with(TUTORIALS / "solutions" / name) is None
    assert "Hint: " in problem_with(TUTORIALS / "exercises" / name)


def test_each_lesson_has_two_exercises_and_names_them():
    counts = Counter(name[:2] for name in NAMES)
    lessons = {file.name[:2]: file for file in TUTORIALS.glob("[0-9]*.py")}
    assert len(lessons) == 13 and all(counts[number] >= 2 for number in lessons)
    for name in NAMES:
        assert name in lessons[name[:2]].read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("argument", "status", "says"),
    [("1_1", 1, "Hint"), (TUTORIALS / "solutions" / NAMES[0], 0, "correct"), ("99", 2, "not an")],
)
def test_the_command(argument, status, says):
    command = [sys.executable, TUTORIALS / "check.py", argument]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == status and says in done.stdout + done.stderr
