"""A study's folder: one file for each finished run, and an index of the latest study."""

import re
import warnings
from pathlib import Path
from typing import Any

from ._archive import Archive, DamagedFileError, reading, write
from ._encoding import Decoder, Encoder
from ._fingerprint import Fingerprint, library_digest
from ._record import Record, packed

INDEX = "study.swarm"
UNFINISHED = "The run has not finished."

_RUN_FILE = re.compile(r"[\w-]+\.swarm", re.ASCII)


def file_name(labels: dict[str, Any], digest: str) -> str:
    """Name a run's file. Whatever the run depends on changes the name, so nothing goes stale."""
    words = re.sub(r"[^A-Za-z0-9]+", "-", labels["method"])[:30].strip("-") or "run"
    return f"{words}_{Fingerprint((labels, digest, library_digest())).digest}.swarm"


def recall(file: Path) -> Record | None:
    """Return the run in a file, or None if it has to be done."""
    try:
        return Record.read(file.read_bytes(), file)
    except FileNotFoundError:
        return None
    except DamagedFileError:
        warnings.warn(f"{file} is damaged, so its run is done again.", RuntimeWarning, 5)
        return None


def write_index(folder: Path, runs: list[tuple[str, Record]], minimize: bool) -> None:
    """List a study's runs, with the file of each one and the error of each that failed."""
    rows = [{"file": name, "labels": run.labels, "error": run.error} for name, run in runs]
    write(folder / INDEX, packed(Encoder(), index=rows, minimize=minimize))


def read_index(folder: Path, own: list[Any]) -> tuple[list[Record], bool]:
    """Return the runs of the study that last used a folder, and whether it minimized."""
    if not (folder / INDEX).is_file():
        raise FileNotFoundError(f"{folder} is not a study's folder: it has no {INDEX}.")
    content = (folder / INDEX).read_bytes()
    with reading(folder / INDEX):
        archive = Archive(content)
        rows, minimize = Decoder(archive)(archive.document["index"]), archive.document["minimize"]
        if not all(_RUN_FILE.fullmatch(row["file"]) for row in rows):
            raise ValueError("it points outside its folder")
        files = [folder / row["file"] for row in rows]
        absent = [
            Record(dict(row["labels"]), error=str(row["error"] or UNFINISHED)) for row in rows
        ]
    runs = [
        Record.read(file.read_bytes(), file, own) if file.is_file() else run
        for file, run in zip(files, absent, strict=True)
    ]
    return runs, minimize
