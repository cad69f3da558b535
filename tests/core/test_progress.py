from contextvars import copy_context

from symdiscrim.core import progress


def test_a_bar_is_drawn_only_on_request_and_loses_no_item(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")

    def run(is_shown):
        if is_shown:
            progress.show_progress()
        assert list(progress.tracked(range(5), "Counting", patience=0)) == [0, 1, 2, 3, 4]
        return capsys.readouterr()

    assert copy_context().run(run, False) == ("", "")
    shown = copy_context().run(run, True)
    assert "Counting" in shown.err and not shown.out
