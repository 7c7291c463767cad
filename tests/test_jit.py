"""The cache of compiled code can only save time. Each case is a process with a tiny kernel."""

import os
import resource
import subprocess
import sys

import pytest

from perfectplay import compiled

PROGRAM = """
import logging
from perfectplay.chomp.tablebase.check_values import _number, np
logging.basicConfig(level="INFO")
print(_number(np.array([1, 2], {kind}), 0, 2))
"""


def compiles(folder, kind="np.uint8", **options):
    """Run the kernel, which must answer, and say whether it had to be compiled."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    command = [sys.executable, "-c", PROGRAM.format(kind=kind)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, **options)
    assert (done.returncode, done.stdout) == (0, "513\n"), done.stderr
    return "Compiling" in done.stderr


def test_damaged_code_is_compiled_again_and_mended(tmp_path):
    assert compiles(tmp_path)
    [index], [code] = (list(tmp_path.rglob(f"*.{kind}")) for kind in ("nbi", "nbc"))
    whole = code.read_bytes()
    flipped = whole[:900] + bytes([whole[900] ^ 1]) + whole[901:]
    for path, damaged in ((index, b""), (code, whole[:100]), (code, flipped)):
        path.write_bytes(damaged)
        assert compiles(tmp_path)
    assert not compiles(tmp_path)


def test_code_under_the_name_of_other_code_is_not_run(tmp_path):
    assert compiles(tmp_path) and compiles(tmp_path, "np.int64")
    one, other = tmp_path.rglob("*.nbc")
    one.write_bytes(other.read_bytes())
    assert compiles(tmp_path) != compiles(tmp_path, "np.int64")


def test_no_room_to_save_costs_no_answer_and_hides_no_saved_code(tmp_path):
    def no_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    assert compiles(tmp_path, preexec_fn=no_files)
    assert compiles(tmp_path)
    for folder in (path for path in tmp_path.rglob("*") if path.is_dir()):
        folder.chmod(0o555)
    assert not compiles(tmp_path, preexec_fn=no_files)


def test_each_kind_of_processor_has_its_own_folder(monkeypatch):
    here = compiled._fingerprint.__wrapped__("chomp")
    monkeypatch.setattr(compiled, "processor", lambda: "another")
    assert compiled._fingerprint.__wrapped__("chomp") != here


@pytest.mark.parametrize("words", [["clear"], ["--clear"]])
def test_clearing_the_cache_removes_compiled_code(cli, tmp_path, monkeypatch, words):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    folder = compiled.folder_for("perfectplay.chomp.any")
    folder.mkdir(parents=True)
    (folder / "kernel.nbc").write_bytes(bytes(2000))
    (compiled.root() / "thesis").mkdir()
    assert "2.0 KB of compiled code" in cli("cache").out
    assert "2.0 KB of compiled code" in cli("cache", *words).out
    assert [path.name for path in compiled.root().iterdir()] == ["thesis"]
