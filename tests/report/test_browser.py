"""The report in Chromium, driven over its DevTools pipe."""

import json
import os
import shutil
import subprocess
from itertools import count
from pathlib import Path
from string import ascii_uppercase

import pytest
from projects import Project, blobs

pytestmark = pytest.mark.full

_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # without it, Chromium refuses root
]
_COMPLAINTS = ("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown")
_LAYOUT_FAULTS = """(() => {
  document.querySelectorAll("details").forEach(block => block.open = true);
  const faults = [], page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
  for (const cell of document.querySelectorAll("td, th, dd, h4"))
    if (cell.scrollWidth > cell.clientWidth + 1) faults.push("overflows: " + cell.textContent);
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")]
      .map(t => [t.textContent, t.getBoundingClientRect()]);
    texts.forEach(([words, a], place) => {
      if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 2
          || a.bottom > frame.bottom + 2) faults.push("cut off: " + words);
      for (const [others, b] of texts.slice(0, place))
        if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2)
          faults.push(`overlap: ${words} and ${others}`);
    });
  }
  return faults;
})()"""
_SMALLEST_TEXT = """(() => {
  document.querySelectorAll("details").forEach(block => block.open = true);
  const sizes = [...document.querySelectorAll("body *")]
    .filter(e => [...e.childNodes].some(node => node.nodeType == 3 && node.data.trim()))
    .map(e => {
      const scale = e.getScreenCTM?.() ?? {a: 1, b: 0};
      return parseFloat(getComputedStyle(e).fontSize) * Math.hypot(scale.a, scale.b);
    });
  return Math.min(...sizes);
})()"""
_LINKS = """[...document.links].map(a => [
  a.href.slice(-40),
  a.protocol == "data:" || (a.pathname == location.pathname && !!document.querySelector(a.hash)),
])"""


class Tab:
    def __init__(self, process):
        self._process, self._ids, self._pending, self._session = process, count(1), b"", {}
        self._events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Network", "Log", "Runtime"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        request = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        while (message := self._next()).get("id") != request["id"]:
            pass
        return message["result"]

    def visit(self, path, width):
        """Load a file, and return its other requests and the console's messages."""
        size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self._events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self._seen("Page.loadEventFired"):
            self._next()
        self.evaluate("new Promise(done => setTimeout(done, 100))")
        urls = [event["request"]["url"] for event in self._seen("Network.requestWillBeSent")]
        assert urls[0] == path.as_uri()
        return urls[1:], self._seen(*_COMPLAINTS)

    def evaluate(self, script):
        answer = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer
        return answer["result"].get("value")

    def _seen(self, *methods):
        return [event["params"] for event in self._events if event.get("method") in methods]

    def _next(self):
        while b"\0" not in self._pending:
            chunk = self._process.stdout.read(1 << 16)
            assert chunk, "Chromium stopped. Is it on PATH?"
            self._pending += chunk
        message, _, self._pending = self._pending.partition(b"\0")
        self._events.append(json.loads(message))
        return self._events[-1]


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    # Chromium reads descriptor 3 and writes descriptor 4.
    shell = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "chromium"]
    command = [*shell, *_FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('chromium')}"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, bufsize=0) as process:
        try:
            yield Tab(process)
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def hundred(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("hundred"))
    project.configure(trials=4, per_class=5, block_trials=4).add_table(
        "_".join(ascii_uppercase), blobs()
    )
    for seed in range(99):
        project.add_table(f"set {seed}", blobs(rows=40, seed=seed))
    project.snakemake()
    return project


@pytest.mark.parametrize("width", [360, 800, 1040, 1150, 1280])
@pytest.mark.parametrize("name", ["plain", "sweep", "hundred"])
def test_no_request_no_error_and_nothing_overlaps(tab, name, width, request):
    assert tab.visit(request.getfixturevalue(name).results / "report.html", width) == ([], [])
    assert tab.evaluate(_LAYOUT_FAULTS) == []


def test_the_answers_are_on_the_first_screen(tab, plain):
    tab.visit(plain.results / "report.html", 1280)
    fourth = "document.querySelectorAll('.brief')[3].getBoundingClientRect().bottom"
    assert tab.evaluate(fourth) < 800


@pytest.mark.parametrize("name", ["plain", "sweep"])
def test_no_text_is_tiny_on_a_phone(tab, name, request):
    tab.visit(request.getfixturevalue(name).results / "report.html", 390)
    assert tab.evaluate(_SMALLEST_TEXT) >= 9


def test_a_page_that_was_moved_has_no_dead_link(tab, sweep, tmp_path):
    assert tab.visit(Path(shutil.copy(sweep.results / "report.html", tmp_path)), 800) == ([], [])
    links = tab.evaluate(_LINKS)
    assert len(links) > 20
    assert [target for target, leads_somewhere in links if not leads_somewhere] == []


def test_a_long_tables_header_stays_in_view(tab, hundred):
    tab.visit(hundred.results / "report.html", 1280)
    script = """(() => {
      const table = document.querySelector("#differences table");
      table.parentElement.open = true;
      table.rows[60].scrollIntoView();
      return table.tHead.getBoundingClientRect().top;
    })()"""
    assert tab.evaluate(script) == pytest.approx(0, abs=2)


def test_these_checks_notice_a_bad_page(tab, tmp_path):
    page = tmp_path / "bad.html"
    page.write_text(
        '<img src="gone.png"><svg width="900"><text y="20">a</text><text y="20">b</text></svg>'
    )
    requests, complaints = tab.visit(page, 360)
    assert requests == [(tmp_path / "gone.png").as_uri()]
    assert complaints
    assert tab.evaluate(_LAYOUT_FAULTS) == ["the page scrolls sideways", "overlap: b and a"]
