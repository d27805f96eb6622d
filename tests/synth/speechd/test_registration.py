import subprocess
import sys

import pytest

from benchmarks.private_dispatcher import environment
from synth import UniselError
from synth.speechd import registration

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it follows XDG's folders")
LISTED = b'# caf\xe9\r\nDefaultRate 5\r\n addmodule "flite" "sd_flite" "flite.conf"'


@pytest.fixture
def configuration(tmp_path, monkeypatch):
    for name, value in environment(tmp_path).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(registration, "SYSTEM_CONFIGURATION", tmp_path / "system.conf")
    (path := registration.configuration_path()).parent.mkdir(parents=True)
    (path.parent / "more.conf").write_bytes(LISTED)
    return path


@pytest.mark.parametrize(
    ("theirs", "needs_a_line"),
    [
        (b'#AddModule "flite" "sd_flite" "flite.conf"\n', False),
        (b'AddModule "unisel" "their-own" "u.conf"\n', False),
        (LISTED, True),
        (b'Include "mo*.conf"\n', True),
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
