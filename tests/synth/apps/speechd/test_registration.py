import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from benchmarks.private_dispatcher import configure, environment, running
from synth import UniselError
from synth.apps.speechd import registration

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it follows XDG's folders")
LISTED = b'# caf\xe9\r\nDefaultRate 5\r\n addmodule "flite" "sd_flite" "flite.conf"'


@pytest.fixture
def configuration(tmp_path, monkeypatch):
    for name, value in environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(registration, "SYSTEM_CONFIGURATION", tmp_path / "system.conf")
    (path := registration.configuration_path()).parent.mkdir(parents=True)
    (tmp_path / "more.conf").write_bytes(LISTED)
    (path.parent / "beside.conf").write_bytes(LISTED)
    return path


@pytest.mark.parametrize(
    ("theirs", "needs_a_line"),
    [
        (b'#AddModule "flite" "sd_flite" "flite.conf"\n', False),
        (b'AddModule "unisel" "their-own" "u.conf"\n', False),
        (LISTED, True),
        (b'Include "mo*.conf"\n', True),
        (b'Include "beside.conf"\n', False),
    ],
)
def test_a_line_is_added_only_to_a_list_and_is_taken_out_again(configuration, theirs, needs_a_line):
    configuration.write_bytes(theirs)
    for _ in range(2):
        registration.install(["true"])
    added = configuration.read_bytes().removeprefix(theirs)
    assert added.count(b"AddModule") == needs_a_line
    registration.uninstall()
    assert configuration.read_bytes() == theirs
    assert not registration.program_path().exists()


def test_the_systems_configuration_still_holds(configuration, tmp_path):
    assert registration.install(["true"]) == [registration.program_path()]
    (tmp_path / "system.conf").write_bytes(LISTED)
    registration.install(["true"])
    assert configuration.read_text().startswith(f'Include "{tmp_path}/system.conf"\n')
    assert 'AddModule "unisel"' in configuration.read_text()
    registration.uninstall()
    assert not configuration.exists()


def test_the_command_stays_as_given_and_another_program_is_kept(configuration):
    (program,) = registration.install(["echo", "it's $HOME; `x`"])
    assert subprocess.check_output([program, "unisel.conf"]) == b"it's $HOME; `x`\n"
    program.write_text("mine")
    with pytest.raises(UniselError, match="not unisel's"):
        registration.install(["true"])
    assert (registration.uninstall(), program.read_text()) == ([], "mine")


@pytest.mark.skipif(
    not (shutil.which("speech-dispatcher") or os.environ.get("CI")),
    reason="speech-dispatcher is not installed",
)
@pytest.mark.parametrize(
    ("lines", "listed"),
    [
        ('Include "list.conf"', False),  # which lies beside the user's file, and is not read
        ('Include "FROM_SYSTEM/list.conf"', True),
        ('Include "FOLDER/nested.conf"', True),
        ('Include "FOLDER/inner/nested.conf"', False),
        ('Include "FOLDER/inner/moved.conf"', True),
        ('IncludePath "/usr"\nInclude "FOLDER/nested.conf"', True),
        ('Include "${XDG_CONFIG_HOME}/speech-dispatcher/list.conf"', True),
        ('Include "${NO_SUCH_NAME:-FOLDER}/list.conf"', True),
        ("Include FOLDER/l?st.conf  # Ann's", True),
        ('Include "FOLDER/[l]ist.conf"', False),
    ],
)
def test_an_include_is_followed_as_the_real_dispatcher_does(monkeypatch, lines, listed):
    def modules():
        with running(home) as client:
            return set(client.ask("LIST OUTPUT_MODULES")[:-1])

    with tempfile.TemporaryDirectory() as short:  # as a socket needs
        for name, value in environment(home := Path(short)).items():
            monkeypatch.setenv(name, value)
        folder = registration.configuration_path().parent
        from_system = os.path.relpath(folder, registration.SYSTEM_CONFIGURATION.parent)
        lines = lines.replace("FOLDER", str(folder)).replace("FROM_SYSTEM", from_system)
        configure(home, f"{lines}\n")
        (folder / "list.conf").write_text('AddModule "listed" "sd_dummy" ""\n')
        for place in (folder, folder / "inner"):
            place.mkdir(exist_ok=True)
            (place / "nested.conf").write_text('Include "list.conf"\n')
        (folder / "inner/moved.conf").write_text(f'IncludePath "{folder}"\nInclude "list.conf"\n')
        dummy = str(next(Path("/usr").glob("lib*/speech-dispatcher-modules/sd_dummy")))
        for place in (home / "share", registration.program_path().parent):
            place.mkdir(parents=True)
        shutil.copy(dummy, registration.program_path().with_name("sd_found"))

        before = modules()
        assert ("listed" in before, "found" in before) == (listed, not listed)
        registration.install([dummy])
        assert modules() == before | {"unisel"}
