import pytest

from qbank.catalogue import Catalogue
from qbank.practice.database import Database
from qbank.practice.live import LiveSource
from qbank.practice.tutor import Tutor
from support.browser import Server, browsers, new_page, page_on, pairs
from support.drafts import write_bank
from support.practice import Client
from support.site import Host, build

GENERATOR = """
n = q.given("n", q.integer(1000, 9999))
third = q.ask("third", n / 3, mistakes={"tripled": 3 * n})
q.ask("seventh", third / 7)
"""
TEMPLATE = """Take {{ n }}.
@part third
Divide it by three.
@hint
THE HINT
@solution
THE FIRST STEP

{{ work(third) }}
@mistake tripled
THE FEEDBACK
@part seventh
Divide that by seven.
@solution
THE OTHER SOLUTION
"""


class Clock:
    now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture(scope="session")
def bank(tmp_path_factory):
    """Adds the question `own`, whose wording says what it is."""
    return write_bank(tmp_path_factory.mktemp("bank"), GENERATOR, TEMPLATE, points=2)


@pytest.fixture(scope="session")
def catalogue(bank):
    return Catalogue(bank)


@pytest.fixture
def tutor(tmp_path, catalogue):
    return Tutor(Database(tmp_path), LiveSource(catalogue, 1), clock=Clock())


@pytest.fixture
def client(tutor):
    return Client(tutor)


@pytest.fixture(scope="module")
def launch():
    with browsers() as launcher:
        yield launcher


@pytest.fixture
def page(launch):
    with new_page(launch("chromium")) as opened:
        yield opened


@pytest.fixture(params=pairs("chromium-phone", "firefox-desktop"))
def any_page(request, launch):
    with page_on(launch, request.param) as opened:
        yield opened


@pytest.fixture(scope="session")
def site(tmp_path_factory, bank):
    folder = tmp_path_factory.mktemp("www")
    build(folder / "course", "--bank", bank, "--modules", 1, "--variants", 3)
    return folder


@pytest.fixture(params=["app", "site"])
def target(request, tmp_path, bank):
    """What the journeys visit: its `url`, and ways to `cut`, `restore` and `restart` it."""
    if request.param == "site":
        place = Host(request.getfixturevalue("site"), "course/")
    else:
        place = Server("--data", tmp_path, "--bank", bank, "--seed", 1)
    with place as running:
        yield running
