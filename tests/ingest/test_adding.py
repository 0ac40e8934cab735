import json
import os
import subprocess
import sys

import pytest
from documents.builders import pdf_with, pptx_with, xlsx_with
from ingest.views import best, holds, notes, texts, write

from hbrain import HBrainError, Memory, Settings
from hbrain.settings.llm import LlmSettings


def test_files_that_fail_give_reasons_and_cost_the_others_nothing(memory, tmp_path):
    folder = write(tmp_path / "in", {"a.txt": "   ", "b.pdf": pdf_with([""]), "c.md": "Ada founded Orbix.", ".x": ""})
    result = memory.add(folder, folder / "missing.md", "", "a\0b", "x" * 5000)
    reasons = {os.path.split(failure.source)[1]: failure.reason for failure in result.failed}
    assert (result.added, result.skipped, len(result.failed)) == ([str(folder / "c.md")], 1, 6)
    assert "only spaces" in reasons["a.txt"] and "no text" in reasons["b.pdf"] and "No such" in reasons["missing.md"]
    assert best(memory, "Who founded Orbix?").quote == "Ada founded Orbix."


def test_an_edit_replaces_its_document_and_namesakes_stay_apart(memory, tmp_path):
    folder = write(tmp_path / "in", {"a/jan.md": "The kiln is in Oslo.", "b/jan.md": "Pears ripen in May."})
    first, second = memory.add(folder).added
    write(folder, {"a/jan.md": "The kiln is in Bergen."})
    result = memory.add(folder)
    assert (result.updated, result.unchanged) == ([first], [second])
    assert "Oslo" not in memory.search("Is the kiln in Oslo?", learn=False).model_dump_json(exclude={"question"})
    memory.retry()
    assert not holds(memory, "Oslo")


def test_an_unchanged_file_writes_nothing(memory, tmp_path):
    folder = write(tmp_path / "in", {"a.md": "Pears ripen in May.", "b.md": "Figs ripen in Jul\ufffd."})
    assert len(memory.add(folder).warnings) == 1
    revision = memory.status().revision
    assert len(memory.add(folder).unchanged) == 2
    assert (memory.status().revision, memory.jobs()) == (revision, [])


def test_a_broken_edit_leaves_the_old_version_searchable(memory):
    memory.add_bytes(b"Pears ripen in May.", "a.md")
    assert memory.add_bytes(b"  ", "a.md").failed
    assert (memory.documents()[0].status, best(memory, "pears").quote) == ("failed", "Pears ripen in May.")
    assert memory.add_bytes(b"Pears ripen in May.", "a.md").unchanged == ["a.md"]
    assert memory.documents()[0].status == "understood"


def test_bad_records_are_reported_one_by_one(memory):
    records = [
        {"id": "a", "text": "One."},
        {"id": "a", "text": "Two."},
        {"id": "b"},
        None,
        {"id": "x" * 3000, "text": "."},
    ]
    result = memory.add_texts(records)
    assert (result.added, len(result.failed), texts(memory)) == (["a"], 4, {"a": "One."})
    with pytest.raises(HBrainError, match="list of records"):
        memory.add_texts({"text": "One."})


def test_an_edited_record_with_no_id_leaves_nothing_behind(memory, tmp_path):
    def lines(*texts):
        return write(tmp_path, {"a.jsonl": "\n".join(json.dumps({"text": text}) for text in texts)}) / "a.jsonl"

    memory.add(lines("Pears.", "Figs."))
    result = memory.add(lines("Pears.", "Plums."))
    assert [len(ids) for ids in (result.added, result.unchanged, result.removed)] == [1, 1, 1]
    assert sorted(texts(memory).values()) == ["Pears.", "Plums."]


def test_citations_name_the_page_the_slide_and_the_rows(memory):
    memory.add_bytes(pdf_with(["Read this first.", "Valve V9 is rated 40 bar.", "The end."]), "a.pdf")
    memory.add_bytes(pptx_with(("Harvest", "Pears first."), ("Storage", "Figs keep for a week.")), "b.pptx")
    rows = [["Stock list"], [], ["Glaze", "Kg"], ["Celadon", 4], ["Tenmoku", 7]]
    memory.add_bytes(xlsx_with({"Empty": [], "Glazes": rows}), "c.xlsx")
    valve, figs, glaze = (best(memory, question) for question in ("valve V9", "How long do figs keep?", "Tenmoku"))
    assert (valve.place, valve.quote, figs.place) == ("page 2", "Valve V9 is rated 40 bar.", "slide 2")
    assert (glaze.section or glaze.title, glaze.place) == ("Glazes", "rows 3-5")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_text_comes_back_as_it_was_written(memory, encoding):
    memory.add_bytes("质检合格".encode(encoding), "a.txt")
    assert memory.text("a.txt") == "质检合格"


@pytest.mark.slow
def test_the_locale_changes_neither_a_text_nor_its_id(memory, store, tmp_path):
    folder = write(tmp_path / "in", {"温度.md": "温度≤5℃ 𠮷😀"})
    script = "import sys, hbrain; hbrain.Memory(sys.argv[1]).add(sys.argv[2], sync=True)"
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", script, store, folder], env=os.environ | locale, check=True)
    assert texts(memory) == {str(folder / "温度.md"): "温度≤5℃ 𠮷😀"}


def test_what_is_too_large_or_no_file_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setenv("HBRAIN_FILES__MAX_MEGABYTES", "1")
    monkeypatch.setenv("HBRAIN_FILES__MAX_PAGES", "1")
    folder = write(tmp_path / "in", {"long.pdf": pdf_with(["One.", "Two."]), "huge.md": ""})
    os.truncate(folder / "huge.md", 1 << 36)
    os.mkfifo(tmp_path / "pipe.md")
    with Memory(tmp_path / "store") as memory:
        huge, pipe, long = memory.add(folder, tmp_path / "pipe.md").failed
    assert "limit of 1 MB" in huge.reason and "pipe" in pipe.reason and "limit of 1" in long.reason


def test_a_named_mineru_gets_the_pdfs_but_not_in_a_dry_run(tmp_path, monkeypatch):
    from hbrain.documents import mineru

    asked = []
    monkeypatch.setattr(mineru, "parse_remotely", lambda _data, _suffix, service: asked.append(service) or b"")
    monkeypatch.setenv("HBRAIN_FILES__MINERU__BASE_URL", "http://127.0.0.1:9/api/v4/")
    monkeypatch.setenv("HBRAIN_FILES__MINERU__API_KEY", "key")
    folder = write(tmp_path / "in", {"a.pdf": pdf_with(["One."])})
    with Memory(tmp_path / "store") as memory:
        assert (memory.estimate(folder).passages, asked) == (1, [])
        memory.add(folder)
    assert [(one.url, one.token, one.hosted) for one in asked] == [("http://127.0.0.1:9/api/v4", "key", True)]


def test_an_estimate_counts_what_is_new_and_stores_and_sends_nothing(memory, server, tmp_path):
    folder = write(tmp_path / "in", {"old.md": "Pears ripen in May."})
    memory.add(folder)
    write(folder, {"new.md": "# A\nAda founded Orbix.\n# B\nMira owns a kiln.", "blank.md": " ", "a.exe": ""})
    local = memory.estimate(folder)
    assert (local.documents, local.passages, local.unchanged, local.skipped, local.requests) == (1, 2, 1, 1, 0)
    assert "spaces" in local.failed[0].reason
    with Memory(memory.settings.store, settings=Settings(llm=LlmSettings(base_url=server.url, model="m"))) as paid:
        estimate = paid.estimate(folder)
    assert estimate.passages == 2 and estimate.requests and estimate.prompt_tokens
    assert not server.calls and not holds(memory, "Orbix")


def test_a_nul_and_a_long_id_mean_the_same_to_both_databases(memory):
    long = "".join(chr(0x4E00 + n * 7919 % 20000) for n in range(1000))
    records = [{"id": id, "title": "A\0", "text": "Pears\0 ripen."} for id in ("a\0b", long[:666], long)]
    result = memory.add_texts(records)
    assert len(result.added) == 2 and "longer than 2000 bytes" in result.failed[0].reason
    assert memory.add_texts(records).unchanged == result.added
    assert memory.add_bytes(b"Figs.", "c\0.md").added == ["c\ufffd.md"] and memory.text("c\0.md") == "Figs."
    assert best(memory, "figs\0").quote == "Figs."
    for call in (memory.forget, memory.text, memory.entity):
        with pytest.raises(HBrainError, match="No "):
            call("no\0such")


def test_close_finishes_what_was_not_waited_for(store):
    with Memory(store) as memory:
        assert memory.add_texts(notes(a="Pears ripen in May."), wait=False).added == ["a"]
    with pytest.raises(HBrainError, match="closed"):
        memory.add_texts(notes(b="Too late."))
    with Memory(store) as memory:
        assert [document.status for document in memory.documents()] == ["understood"]
