import subprocess
import sys
from pathlib import Path

import pytest

from costs.common.files import new_file, new_folder

WRITER = """
import pathlib, sys
from costs.common.files import new_file, new_folder
with new_file(pathlib.Path(sys.argv[1], "file")) as file:
    with new_folder(pathlib.Path(sys.argv[1], "folder")) as folder:
        file.write_text("new")
        (folder / "inside").write_text("new")
        print(flush=True)
        input()
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def write(path):
    with new_file(path) as draft:
        draft.write_text("text")


@pytest.mark.parametrize("killed", [False, True])
def test_only_a_dead_writers_drafts_are_swept(tmp_path, killed):
    (tmp_path / ".download.part").touch()  # another program's
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, tmp_path], **pipes) as writer:
        writer.stdout.readline()
        if killed:
            writer.kill()
            writer.wait()
        write(tmp_path / "other")
        writer.communicate(None if killed else b"\n")
    finished = [] if killed else ["file", "folder"]
    assert names(tmp_path) == [".download.part", *finished, "other"]


def test_a_process_does_not_sweep_its_own_drafts(tmp_path):
    with new_folder(tmp_path / "folder") as draft:
        write(draft / "inside")
        write(tmp_path / "other")
    assert (tmp_path / "folder" / "inside").read_text() == "text"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_folder_comes_back_if_its_writer_was_killed_while_replacing_it(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / "inside").write_text("old")
    killed_between_renames = (
        "import os, pathlib; rename = pathlib.Path.rename\n"
        "pathlib.Path.rename = lambda *paths: (rename(*paths), os.kill(os.getpid(), 9))\n"
    )
    command = [sys.executable, "-c", killed_between_renames + WRITER, tmp_path]
    subprocess.run(command, input=b"\n", capture_output=True)
    assert not (tmp_path / "folder").exists()
    write(tmp_path / "other")
    assert names(tmp_path) == ["folder", "other"]
    assert Path(tmp_path, "folder", "inside").read_text() == "old"


def test_a_name_like_a_drafts_is_no_proof_of_one(tmp_path):
    theirs = [".notes.20261231.part", ".thesis.20261231.old/one", ".thesis.20261231.part/one"]
    for path in (tmp_path / name for name in theirs):
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    write(tmp_path / "a.wav")
    with pytest.raises(KeyError), new_file(tmp_path / theirs[-1]) as draft:
        draft.write_text("half")
        raise KeyError
    assert [(tmp_path / name).read_text() for name in theirs] == ["mine"] * 3
    assert len(names(tmp_path)) == 4
