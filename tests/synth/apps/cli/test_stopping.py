import signal
import time

import pytest

from synth.apps.cli import stoppable

SIGNALS = pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])


@SIGNALS
def test_a_stop_that_became_another_error_is_still_a_stop(number):
    with pytest.raises(KeyboardInterrupt), stoppable():
        try:
            signal.raise_signal(number)
        except KeyboardInterrupt as error:  # as numba does
            raise SystemError("returned a result with an exception set") from error


@SIGNALS
def test_a_stop_that_a_finaliser_swallowed_comes_again(number, capsys):
    class Finalised:
        def __del__(self):
            signal.raise_signal(number)

    with pytest.raises(KeyboardInterrupt), stoppable():
        Finalised()
        for _ in range(1000):
            time.sleep(0.01)
    assert capsys.readouterr().err == ""


def test_other_errors_pass_and_handlers_are_put_back():
    before = signal.getsignal(signal.SIGTERM)
    with pytest.raises(SystemError), stoppable():
        raise SystemError
    assert signal.getsignal(signal.SIGTERM) is before
