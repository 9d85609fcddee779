"""Pack the exercises for download, and let the front page arrange the lessons by part."""

import re
import zipfile
from pathlib import Path

TUTORIALS = Path(__file__).parents[2] / "tutorials"


def pack_exercises(path: Path) -> None:
    """Write the starters and their checks, laid out as in the repository, with no solutions."""
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for pattern in ("check.py", "checks/*.py", "exercises/*.py"):
            for file in sorted(TUTORIALS.glob(pattern)):
                archive.write(file, file.relative_to(TUTORIALS.parent))


def drop_gallery_toctree(app, page: str, source: list[str]) -> None:
    """Keep the sidebar from listing every lesson twice."""
    if page == "course/index":
        source[0] = re.sub(r"^\.\. toctree::\n(?: .*\n|\n)*", "", source[0], flags=re.MULTILINE)


def setup(app):
    app.connect("builder-inited", lambda app: pack_exercises(app.srcdir / "course/exercises.zip"))
    app.connect("source-read", drop_gallery_toctree)
    return {"parallel_read_safe": True}
