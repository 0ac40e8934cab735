from cli.conftest import hbrain  # noqa: F401 (a fixture)

# ruff: noqa: F811


def test_export_and_restore(hbrain, filled, tmp_path):
    assert "Documents" in hbrain("export", tmp_path / "备份.zip").out
    assert "--overwrite" in hbrain("export", tmp_path / "备份.zip").err
    assert hbrain("export", tmp_path / "vault", "--format", "markdown", "--json").json["counts"]["documents"] == 3
    restored = hbrain("restore", tmp_path / "备份.zip", "--space", "副本")
    assert "副本" in restored.out and "hbrain retry" in restored.err
    assert hbrain("list", "--space", "副本", "--json").json == hbrain("list", "--json").json
    missing = hbrain("restore", tmp_path / "typo.zip", "--space", "new")
    assert (missing.code, missing.err.count("\n")) == (1, 1) and "No such file" in missing.err


def test_jobs_retry_and_cancel(hbrain, memory):
    memory.add_bytes(b"no PDF", "[red]报告.pdf")
    assert "[red]报告.pdf" in hbrain("jobs").out and hbrain("jobs", "--json").json[0]["state"] == "failed"
    retried = hbrain("retry", "[red]报告.pdf")
    assert retried.code == 1 and "not a PDF" in retried.out
    assert "dropped" in hbrain("cancel", "[red]报告.pdf").out
    assert "no unfinished work" in hbrain("jobs").out
    assert (hbrain("retry").code, hbrain("cancel").code, hbrain("cancel", "typo").code) == (0, 1, 1)
