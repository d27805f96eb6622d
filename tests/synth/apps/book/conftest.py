import io
import zipfile

import av
import numpy as np
import pytest
from PIL import Image

PACKAGE = """<?xml version="1.0"?>
<package xmlns="http://www.idpf.org/2007/opf" version="3.0">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
  <dc:title>Tea &amp; Rain</dc:title><dc:language>en-GB</dc:language>
  <dc:creator>Zoë Lee</dc:creator><dc:creator id="t">Bo Ek</dc:creator>
  <meta refines="#t" property="role">trl</meta><meta name="cover" content="art"/>
</metadata>
<manifest>
  <item id="b" href="text/b%20c.xhtml" media-type="application/xhtml+xml"/>
  <item id="a" href="text/a.xhtml" media-type="application/xhtml+xml"/>
  <item id="front" href="front.xhtml" media-type="application/xhtml+xml"/>
  <item id="nav" href="text/nav.xhtml" properties="nav" media-type="application/xhtml+xml"/>
  <item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>
  <item id="art" href="art.png" media-type="image/png"/>
</manifest>
<spine toc="ncx"><itemref idref="front"/><itemref idref="a"/><itemref idref="b"/></spine>
</package>"""
NAVIGATION = """<nav epub:type="toc"><ol><li><a href="../front.xhtml">Cover</a></li>
<li><a href="a.xhtml"><b>One:</b>&nbsp;Tea</a></li><li><a href="b%20c.xhtml#two">Two/Rain?</a></li>
<li><a href="b%20c.xhtml#three">Three</a></li></ol></nav>
<nav epub:type="page-list"><ol><li><a href="b%20c.xhtml">2</a></li></ol></nav>"""
NCX = """<ncx xmlns="http://www.daisy.org/z3986/2005/ncx/"><navMap>
<navPoint><navLabel><text>Old one</text></navLabel><content src="text/a.xhtml"/>
<navPoint><navLabel><text>Old two</text></navLabel><content src="text/b%20c.xhtml#two"/></navPoint>
</navPoint></navMap></ncx>"""


@pytest.fixture
def picture():
    def make(kind="PNG"):
        Image.new("RGB", (30, 40), "teal").save(file := io.BytesIO(), kind)
        return file.getvalue()

    return make


@pytest.fixture
def write_epub(tmp_path, picture):
    """Write a small book. `changes` gives files new contents, or a function of the old, or None."""

    def write(changes=None):
        files = {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:'
            'container"><rootfiles><rootfile full-path="O/book.opf"/></rootfiles></container>',
            "O/book.opf": PACKAGE,
            "O/toc.ncx": NCX,
            "O/art.png": picture(),
            "O/front.xhtml": "<title/><svg><image href='art.png'/></svg>",
            "O/text/nav.xhtml": NAVIGATION,
            "O/text/a.xhtml": "<h1>Tea</h1><p>We made some tea, and sat by the fire.</p>",
            "O/text/b c.xhtml": "<p>It was hot.</p><h1 id='two'>Rain</h1><p>It rained all day.</p>"
            "<a id='three'/><h1>End</h1>We all went home.",
        }
        for name, change in (changes or {}).items():
            files[name] = change(files[name]) if callable(change) else change
        with zipfile.ZipFile(path := tmp_path / "tea.epub", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, contents in files.items():
                if contents is not None:
                    archive.writestr(name, contents)
        return path

    return write


@pytest.fixture
def decoded():
    def decode(path):
        with av.open(path) as file:
            return np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])

    return decode


@pytest.fixture
def assert_meets_acx():
    def check(audio):
        assert -23 < 10 * np.log10(np.mean(np.square(audio, dtype=float))) < -18
        assert 20 * np.log10(np.abs(audio).max()) < -3

    return check
