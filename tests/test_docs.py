import re
import runpy

import pytest
from corpora import ROOT, corpus

import asp_hf

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("hub_cards/*/README.md"))]
# A block that follows a sample at once is what the sample prints or logs.
SAMPLE = re.compile(r"```python\n(.*?)```(?:\n+```(?:text)?\n(.*?)```)?", re.DOTALL)
SAMPLES = {page: SAMPLE.findall(page.read_text(encoding="utf-8")) for page in PAGES}


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if SAMPLES[page]], ids=name)
def test_the_samples_run_and_print_what_is_shown(page, tmp_path, monkeypatch, capsys, caplog):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for sample, shown in SAMPLES[page]:
        caplog.clear()
        exec(compile(sample, name(page), "exec"), namespace)
        logged = "".join(f"{record.getMessage()}\n" for record in caplog.records if record.name.startswith("asp_hf"))
        printed = capsys.readouterr().out
        assert not shown or shown == logged + printed


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_lead_somewhere(page):
    def leads_somewhere(path, heading):
        target = page.parent / (path or page.name)
        if not heading or not target.exists():
            return target.exists()
        titles = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
        return heading in (re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles)

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(*link)] == []


def test_the_map_of_the_paper_names_what_the_code_has():
    page = (ROOT / "docs" / "how-it-works.md").read_text(encoding="utf-8")
    links = re.findall(r"\[`(\w+)`\]\(\.\./(\S+\.py)\)", page)
    assert len(links) > 10
    for function, file in links:
        assert re.search(rf"(?m)^(def|class) {function}\b", (ROOT / file).read_text(encoding="utf-8")), function


def test_ci_runs_the_readmes_test_command():
    command = (ROOT / ".ci" / "run").read_text().splitlines()[-1]
    assert "pytest" in command
    assert command in (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_generated_pages_are_up_to_date():
    generator = runpy.run_path(str(ROOT / "docs" / "generate.py"))
    for page, text in generator["pages"]().items():
        assert (ROOT / "docs" / page).read_text(encoding="utf-8") == text, "run python docs/generate.py"
    assert set(asp_hf.__all__) - {"features"} <= set(generator["PUBLIC"]["asp_hf"].split())


def test_the_check_of_corpora_tells_ours_from_others(script, tmp_path, capsys):
    (tmp_path / "conll04").mkdir()
    (tmp_path / "conll04" / "dev.json").write_text("[]")
    with pytest.raises(SystemExit):
        script("hub_cards/check_data.py", tmp_path, "conll04")
    assert re.search("dev.json differs; test.json is missing.*Roth and Yih", capsys.readouterr().out, re.DOTALL)
    assert "conll04: as expected" in script("hub_cards/check_data.py", corpus("conll04").parent, "conll04")
