"""`unisel voice record`: the page on which a person records a corpus, and builds their voice."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fastapi import FastAPI

from synth.apps.server.app import guarded_app
from synth.apps.server.guard import Access
from synth.apps.server.recorder.api import UPLOADS, recorder_routes
from synth.apps.server.recorder.building import Building
from voices.recorder.session import Session
from voices.recorder.takes import open_takes
from voices.script import Script


@contextmanager
def recorder_app(folder: Path, script: Script | None = None) -> Iterator[FastAPI]:
    """Yield the application, which is only for loopback: it has no key, and it names paths."""
    with open_takes(folder) as takes:
        session = Session(takes, script or Script.of())
        session.standing()  # a folder that cannot be read as a corpus fails now
        with closing(Building(session)) as building:
            routes = recorder_routes(session, building)
            yield guarded_app([routes], "record.html", Access(own_page_only=True), UPLOADS)
