import base64
import io
import os
import shutil
import subprocess
import sys
import threading

import pytest
import soundfile
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 120_000  # milliseconds; only a failing test waits so long


@pytest.fixture(scope="session")
def serve(voice):
    """Start a server on a free port of loopback, and return its address and process."""
    processes = []

    def start(*options, **popen_options):
        command = [sys.executable, "-m", "synth", "serve", "--port", "0", "--voice", voice.folder]
        process = subprocess.Popen(
            [*command, *options], stderr=subprocess.PIPE, text=True, **popen_options
        )
        processes.append(process)
        return next(line for line in process.stderr if "Listening" in line).split()[-1], process

    yield start
    for process in processes:
        process.kill()
        process.wait()


def _with_log_drained(address, process):
    """A server that many tests share would stop once its warnings had filled the pipe."""
    threading.Thread(target=process.stderr.read, daemon=True).start()
    return address


@pytest.fixture(scope="session")
def address(serve):
    return _with_log_drained(*serve())


@pytest.fixture(scope="session")
def locked_address(serve):
    access = "--api-key secret --allow-host tts.test --allow-origin http://app.test"
    return _with_log_drained(*serve(*access.split()))


@pytest.fixture(scope="module")
def browser_flags():
    return []


@pytest.fixture(scope="module")
def browser(browser_flags):
    chromium = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not (chromium or "CI" in os.environ):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        flags = ["--disable-quic", *browser_flags]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def open_url(browser):
    """Open a page in a new profile. A script's error or a foreign request fails the test."""
    contexts, faults = [], []

    def open_it(url, phone=False):
        small = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
        contexts.append(context := browser.new_context(**small if phone else {}))
        context.set_default_timeout(PATIENCE)
        own = ("http://127.0.0.1", "data:", "blob:")
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        context.on("request", lambda request: request.url.startswith(own) or faults.append(request))
        page = context.new_page()
        page.goto(url)
        return page

    yield open_it
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def open_page(open_url, address):
    def open_it(path="", phone=False):
        page = open_url(f"{address}/{path}", phone)
        expect(page.locator("#voice")).to_have_value("voice")
        return page

    return open_it


class Held:
    """Holds a page's requests, so that a test decides when and how each is answered."""

    def __init__(self, page, path):
        self._page, self._routes = page, []
        page.route(f"**/{path}", lambda route: self._routes.append(route))

    def take(self, count):
        """Wait for the next requests, and return their routes."""
        while len(self._routes) < count:
            self._page.evaluate("() => new Promise(requestAnimationFrame)")
        taken, self._routes = self._routes[:count], self._routes[count:]
        return taken

    def abort_the_rest(self):
        self._page.evaluate("() => new Promise(requestAnimationFrame)")
        for route in self._routes:
            route.abort()

    def take_pair(self, second_cost):
        """Return the next two routes; the one that asks for `second_cost` comes last."""
        pair = self.take(2)
        return sorted(pair, key=lambda r: r.request.post_data_json["join_cost"] == second_cost)


@pytest.fixture
def hold(open_url):
    holds = []

    def hold_requests(page, path):
        holds.append(Held(page, path))
        return holds[-1]

    yield hold_requests
    for held in holds:
        held.abort_the_rest()


@pytest.fixture
def heard():
    """Return the samples that an audio element holds."""

    def samples(audio):
        data = base64.b64decode(audio.get_attribute("src").partition(",")[2])
        return soundfile.read(io.BytesIO(data), dtype="int16")[0]

    return samples
