"""Headless browsers, and a practice server of our own for it to visit."""

import os
import re
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from support.cli import QGEN

PROGRAMS = {"chromium": ["chromium"], "firefox": ["firefox-esr", "firefox"]}
SCREENS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 360, "height": 640}}


def pairs(*usual):
    """The browsers and screens that a test runs on: all four with QGEN_BROWSERS=all."""
    every = [f"{name}-{screen}" for name in PROGRAMS for screen in SCREENS]
    return every if os.environ.get("QGEN_BROWSERS") == "all" else usual


@contextmanager
def page_on(launch, pair):
    name, screen = pair.split("-")
    with new_page(launch(name), viewport=SCREENS[screen]) as page:
        yield page


@contextmanager
def browsers():
    """Gives a function from a browser's name to that browser, which starts on first use."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # a busy machine is slow, not wrong
    flags = ["--disable-background-networking", "--disable-component-update"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium's sandbox does not run as root
    # That channel drives the stock Firefox, through WebDriver BiDi.
    options = {"chromium": {"args": flags}, "firefox": {"channel": "moz-firefox"}}
    with sync_playwright() as playwright, ExitStack() as running:
        started = {}

        def launch(name, profile=None):
            """With a `profile`, a browser of its own that keeps its data there."""
            path = next(filter(None, map(shutil.which, PROGRAMS[name])), None)
            if not path:
                pytest.skip(f"{name} is not installed")
            kind, settings = getattr(playwright, name), {"executable_path": path, **options[name]}
            if profile:
                return kind.launch_persistent_context(profile, **settings)
            if name not in started:
                started[name] = kind.launch(**settings)
                running.callback(started[name].close)
            return started[name]

        yield launch


@contextmanager
def chromium():
    with browsers() as launch:
        yield launch("chromium")


@contextmanager
def new_page(browser, **options):
    """A page on which a script's error fails the test, and which accepts every dialog."""
    errors = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("dialog", lambda dialog: dialog.accept())
        yield page
    # Firefox reports a download that fails its checksum, although the script handles that.
    assert not [error for error in errors if "integrity attribute" not in error.message], errors


def assert_accessible(page):
    """axe-core finds nothing serious, and nothing sticks out of the screen."""
    from axe_playwright_python.sync_playwright import Axe

    only = {"resultTypes": ["violations"], "preload": False}
    if page.evaluate("() => !window.axe"):
        page.evaluate(f"() => {{ {Axe().axe_script} }}")
    script = """async (only) => (await axe.run(only)).violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""
    assert page.evaluate(script, only) == []
    assert page.evaluate("() => document.documentElement.scrollWidth - innerWidth") <= 0


@contextmanager
def downloading(page, path):
    """Saves what the page offers for download meanwhile."""
    if page.context.browser.browser_type.name == "chromium":
        with page.expect_download() as download:
            yield
        download.value.save_as(path)
        return
    # The stock Firefox does not tell Playwright of a download, so take the file as it is made.
    page.evaluate("""() => {
        window.offered = null;
        const make = URL.createObjectURL;
        URL.createObjectURL = (blob) => make((window.offered = blob));
    }""")
    yield
    path.parent.mkdir(exist_ok=True)
    page.wait_for_function("() => window.offered")
    path.write_bytes(bytes(page.evaluate("async () => [...(await offered.bytes())]")))


def enter(fields, answer):
    """Give a part's fields an answer in the form that a sheet holds it."""
    kind = fields.get_attribute("data-kind")
    if kind in ("choice", "selection"):
        for key in answer.split(", "):
            fields.locator(f'input[value="{key}"]').check()
    elif kind == "matching":
        for select, key in zip(fields.locator("select").all(), answer.split(", "), strict=True):
            select.select_option(value=key)
    else:
        fields.locator("input, textarea").fill(answer)


class Server:
    """`qgen practice` in a process of its own, which keeps its port when it is started again."""

    def __init__(self, *arguments, command="practice"):
        self.command, self.arguments, self.port = command, arguments, 0

    def start(self):
        command = [*QGEN, self.command, "--no-browser", "--port", self.port, *self.arguments]
        self.process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
        addresses = (re.search(r"http://127.0.0.1:(\d+)", line) for line in self.process.stdout)
        match = next(filter(None, addresses))
        self.url, self.port = match[0], int(match[1])
        return self

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def restart(self):
        self.kill()
        self.start()

    # With the app, to cut the network is to stop it.
    cut, restore = kill, start
    __enter__ = start

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.kill()
