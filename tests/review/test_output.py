"""The command, its exit codes, and the page."""

import base64
import json
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from olslab import datasets, review
from olslab.cli import main
from olslab.reviewing import api
from olslab.reviewing.figures import Drawing

ROOT = Path(__file__).parents[2]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "deliveries.csv"
    datasets.deliveries().to_csv(path, index=False)
    return path


def run(file, *options):
    return CliRunner().invoke(
        main, ["review", str(file), "--target", "minutes", *map(str, options)]
    )


def test_json_is_the_review_of_the_same_frame(file):
    outcome = run(file, "--json", "--features", "distance_km, Parcels,rain")
    report, expected = (
        json.loads(outcome.stdout),
        review(datasets.deliveries(), "minutes").to_dict(),
    )
    assert (outcome.exit_code, report["verdict"], report["rows"]) == (0, "sound", 200)
    assert report["checks"] == expected["checks"]
    assert report["checks"]["drift"]["status"] == "skipped"
    assert "time column" in report["checks"]["drift"]["summary"]


def test_exit_code_1_means_unsound(file):
    outcome = run(file, "--no-intercept")
    assert outcome.exit_code == 1
    assert outcome.stdout.startswith("UNSOUND")
    assert run(file, "--time", "dya").exit_code == 2
    assert run(file.with_name("missing.csv")).exit_code == 2


@pytest.mark.parametrize(("trouble", "code"), [(KeyError, 3), (KeyboardInterrupt, 130)])
def test_trouble_is_no_verdict(file, monkeypatch, trouble, code):
    def broken(*args, **kwargs):
        raise trouble

    monkeypatch.setattr(api, "review", broken)
    assert run(file).exit_code == code


def test_a_files_rows_count_from_one(file):
    frame = datasets.deliveries()
    frame.loc[0, "minutes"] += 40
    frame.to_csv(file, index=False)
    assert json.loads(run(file, "--json").stdout)["checks"]["outliers"]["details"]["rows"] == [1]


def test_the_page_never_overwrites_the_data(file):
    before = file.read_bytes()
    assert run(file, "--html", file).exit_code == 2
    assert file.read_bytes() == before


def test_the_page_stands_alone_and_names_stay_text(file):
    name = r"<script>x</script> $\nope{$ 雨"
    frame = datasets.deliveries().rename(columns={"distance_km": name})
    frame.assign(day=range(200), zone=["<i>", "b"] * 100).to_csv(file, index=False)
    page = file.with_name("review.html")
    assert run(file, "--html", page, "--time", "day", "--new-data", file).exit_code == 0
    html = page.read_text(encoding="utf-8")
    assert "<script" not in html and "<i>" not in html
    assert "&lt;script&gt;x&lt;/script&gt;" in html
    assert set(re.findall(r'(?:src|href)="(.{14})', html)) == {"data:image/svg"}
    drawings = [base64.b64decode(own).decode() for own in re.findall('base64,(.+?)"', html)]
    assert any("雨" in "".join(ElementTree.fromstring(own).itertext()) for own in drawings)
    assert not any("<script" in own for own in drawings)


def test_jupyter_shows_a_review_and_a_single_check():
    result = review(datasets.stack_loss(), "stack_loss")
    assert "Unsound" in result._repr_html_()
    alone = result.checks["outliers"]._repr_html_()
    assert alone.count("<img alt=") == 1
    assert "What changes" in alone and "Collinearity" not in alone


@pytest.mark.parametrize("levels", [3, 30])
def test_only_a_short_table_of_coefficients_comes_before_the_checks(levels, monkeypatch):
    monkeypatch.setattr(Drawing, "_repr_html_", lambda _: "")
    frame = datasets.deliveries().assign(zone=[f"zone {row % levels}" for row in range(200)])
    html = review(frame, "minutes")._repr_html_()
    assert html.count("zone[zone 1]</td>") == 1
    assert (html.index("<h2>Coefficients") < html.index("hecks</h2>")) == (levels == 3)


def test_the_terminal_gets_no_control_characters():
    frame = datasets.deliveries().rename(columns={"rain": "rain\x1b[2J"})
    assert "\x1b" not in repr(review(frame, "minutes"))


def test_the_command_imports_only_what_a_summary_and_a_repair_need():
    code = (
        "import atexit, gc, sys; from olslab.cli import main;"
        "atexit.register(lambda: print(gc.isenabled(), *sys.modules, file=sys.stderr)); main()"
    )
    line = [sys.executable, "-c", code, "review", datasets.path("engel"), "--target", "food"]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", check=False)
    collects, *modules = done.stderr.split()
    assert "REPAIR" in done.stdout and collects == "True"
    heavy = {"matplotlib", "statsmodels", "formulaic", "jinja2", "openpyxl", "pyarrow.parquet"}
    heavy |= {"sklearn", "scipy.stats"}
    assert "pandas" in modules and not heavy.intersection(modules)


def test_every_check_has_a_lesson_and_a_rule_in_the_manual():
    manual = (ROOT / "docs" / "review.md").read_text(encoding="utf-8")
    for check in review(datasets.engel(), "food").checks.values():
        assert f"| `{check.id}` |" in manual
        assert re.fullmatch(r"0[1-8]_[a-z_]+", check.lesson)
