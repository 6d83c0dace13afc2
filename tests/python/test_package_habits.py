"""The package among threads, signals, forks and notebooks."""

import io
import multiprocessing
import signal
import socket
import sys
import threading

import binary
import pytest
import repoquarry


def test_ctrl_c_ends_a_build_that_waits_for_a_silent_server(tmp_path):
    settings = {"sample": True, "out": tmp_path / "out", "cache_dir": tmp_path / "cache"}
    before = binary.digests(repoquarry.build(**settings).path)
    with socket.create_server(("127.0.0.1", 0)) as server:
        connections = []

        # This thread runs only if the build has released the GIL.
        def interrupt():
            connections.append(server.accept()[0])
            signal.raise_signal(signal.SIGINT)

        threading.Thread(target=interrupt, daemon=True).start()
        with pytest.raises(KeyboardInterrupt):
            url = f"http://127.0.0.1:{server.getsockname()[1]}/owner/name"
            repoquarry.build(url, tokenizer="sample", **settings)
        connections[0].close()
    assert binary.digests(tmp_path / "out") == before
    again = repoquarry.build(**settings)
    assert (again.tasks_run, again.is_written) == (0, False)


def test_progress_goes_to_pythons_stream_and_quiet_stops_it(tmp_path, capsys):
    repoquarry.build(sample=True, out=tmp_path / "a", cache_dir=tmp_path / "cache")
    printed = capsys.readouterr()
    assert "mine: " in printed.err and "\r" not in printed.err and not printed.out
    repoquarry.build(sample=True, seed=1, out=tmp_path / "b", cache_dir=tmp_path / "b2", quiet=True)
    assert "mine: " not in capsys.readouterr().err


def test_a_notebook_gets_one_line_that_is_redrawn_and_then_cleared(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:

        class Cell(io.StringIO):
            __module__ = "ipykernel.iostream"

            def write(self, text):
                # The fetch lasts until it has been shown.
                if "fetch" in text:
                    server.close()
                return super().write(text)

        monkeypatch.setattr(sys, "stderr", Cell())
        url = f"http://127.0.0.1:{server.getsockname()[1]}/owner/name"
        with pytest.raises(repoquarry.IncompleteBuildError):
            repoquarry.build(url, only="qna", out=tmp_path / "out", cache_dir=tmp_path / "cache")
    shown = sys.stderr.getvalue()
    assert "\r[0/1] fetch owner/name" in shown and "\rerror: owner/name: " in shown
    assert shown.endswith(("\r", "\n"))


def rows_scored(bench):
    predictions = {row["id"]: "" for row in repoquarry.open(bench).suite("cr_test")}
    return repoquarry.score(bench, {"run": predictions}, quiet=True)["run"]["cr_test"]["rows"]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_work_after_its_parent_has(bench):
    expected = rows_scored(bench)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(rows_scored, [bench]).get(timeout=120) == expected
