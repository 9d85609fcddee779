import base64
import io
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

nbclient = pytest.importorskip("nbclient")
nbformat = pytest.importorskip("nbformat")
pytest.importorskip("ipykernel")
pytest.importorskip("sphinx_gallery")

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """The folder of notebooks that Sphinx makes with the site's own gallery settings."""
    site = tmp_path_factory.mktemp("site")
    (site / "index.rst").write_text("Lessons\n=======\n")
    (site / "conf.py").write_text(
        "import runpy\n"
        "extensions = ['sphinx_gallery.gen_gallery']\n"
        "include_patterns = ['index.rst']\n"
        f"settings = runpy.run_path({str(ROOT / 'docs/conf.py')!r})['sphinx_gallery_conf']\n"
        f"sphinx_gallery_conf = settings | {{'examples_dirs': {str(ROOT / 'tutorials')!r}}}\n",
        encoding="utf-8",
    )
    options = ["-q", "-b", "dummy", "-D", "plot_gallery=0"]
    subprocess.run([sys.executable, "-m", "sphinx", *options, site, site / "out"], check=True)
    return site / "course"


def test_no_notebook_shows_a_raw_directive(downloads):
    lessons = list((ROOT / "tutorials").glob("[0-9]*.py"))
    assert lessons
    for lesson in lessons:
        cells = nbformat.read(downloads / f"{lesson.stem}.ipynb", as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert text.lstrip().startswith("# ")
        assert re.findall(r"\.\. [\w-]+::.*|:math:.*", text) == [], lesson.name


def test_the_first_lesson_plays_its_animation_in_a_kernel(downloads, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)  # so that figures are inline, as for a student
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    notebook = nbformat.read(downloads / "01_first_steps.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=300)

    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])]
    html = "".join(data.get("text/html", "") for data in shown)
    gifs = re.findall(r'<img src="data:image/gif;base64,([^"]+)"', html)
    assert gifs and Image.open(io.BytesIO(base64.b64decode(gifs[0]))).n_frames > 10
    assert any("image/png" in data for data in shown)
    assert list(tmp_path.iterdir()) == []
