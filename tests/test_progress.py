from natkey_dagster import progress


def test_a_log_gets_messages_and_progress_while_it_listens(monkeypatch, capsys):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_REPORTS", 0)
    lines = []
    with progress.also_logging(lines.append):
        progress.say("Hello\x1b")
        assert list(progress.track("ab", "Reading")) == ["a", "b"]
        list(progress.track("", "Nothing to do"))
    progress.say("Later")
    assert lines == ["Hello\N{REPLACEMENT CHARACTER}", "Reading", "Reading: 50%", "Reading: 100%"]
    assert "Reading" not in capsys.readouterr().err
