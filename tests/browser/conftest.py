import pytest

from tests.processes import Site
from tests.standins.server import StandIns


@pytest.fixture(scope="module")
def lasting_site(tmp_path_factory):
    with StandIns() as standins:
        site = Site(tmp_path_factory.mktemp("site"), standins)
        try:
            site.add_user()
            site.server = site.serve()
            yield site
        finally:
            site.close()


@pytest.fixture
def served_site(lasting_site):
    """One running installation, with its owner, for all of a module's tests, since starting one takes seconds."""
    standins = lasting_site.standins
    standins.set_speed(100)
    standins.model.script = standins.web.rewrite = None
    return lasting_site


@pytest.fixture(params=[390, 1280, 1920])
def page(request, visit):
    """The owner's page on a phone, a laptop and a wide screen. It must not end up wider than its window."""
    page = visit()
    page.set_viewport_size({"width": request.param, "height": 850})
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= request.param
