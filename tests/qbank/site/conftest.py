import pytest

from support.browser import browsers, page_on, pairs
from support.site import build

QUESTIONS = "confusion-metrics,dendrogram,inverse-transform,statements-4,choice-4,explain-4"


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Modules 4, 10 and 15."""
    folder = tmp_path_factory.mktemp("site") / "course"
    build(folder, "--only", QUESTIONS, "--variants", 4, "--title", "<b>Stats</b> & more")
    return folder


@pytest.fixture(scope="module")
def launch():
    with browsers() as launcher:
        yield launcher


@pytest.fixture(params=pairs("chromium-desktop"))
def page(request, launch):
    with page_on(launch, request.param) as opened:
        yield opened
