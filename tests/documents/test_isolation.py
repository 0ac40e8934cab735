import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from documents.builders import pdf_with

from hbrain.documents import Options, convert
from hbrain.documents.isolation import read_isolated
from hbrain.errors import DocumentError

READER = "documents.misbehaving_reader"


@pytest.mark.parametrize(
    ("fault", "options", "reason"),
    [(b"crash", Options(), "crashed"), (b"hang", Options(parser_timeout=0.5), "progress")],
)
def test_a_parser_that_fails_costs_one_document(fault, options, reason):
    with pytest.raises(DocumentError, match=reason):
        read_isolated(READER, fault, options)
    assert convert(pdf_with(["Still here."]), "a.pdf").markdown == "Still here.\n"


def test_the_child_is_reused():
    assert read_isolated(READER, b"", Options()) == read_isolated(READER, b"", Options())


def test_threads_get_their_own_documents():
    texts = [f"Order {number} has shipped." for number in range(8)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda text: convert(pdf_with([text]), "a.pdf").markdown.strip(), texts)) == texts


def test_a_script_with_no_main_guard_loads_no_parser_and_leaves_no_file(tmp_path, monkeypatch):
    (tmp_path / "a.pdf").write_bytes(pdf_with(["Plain script."]))
    (tmp_path / "temp").mkdir()
    (tmp_path / "script.py").write_text(
        "import sys\nfrom hbrain.documents import convert\n"
        "print(convert(open('a.pdf', 'rb').read(), 'a.pdf').markdown, 'liteparse' in sys.modules)"
    )
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temp"))
    run = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert run.stdout == "Plain script.\n False\n"
    assert not list((tmp_path / "temp").iterdir())
