"""The OpenID provider's process, and a browser's part in signing in there."""

import sys

import httpx2
import pytest

from tests.processes import ROOT, Process, free_port


class Provider(Process):
    def __init__(self, folder):
        port = free_port()
        self.issuer = f"http://127.0.0.1:{port}/openid"
        self.http = httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60)
        super().__init__([sys.executable, "-m", "tests.openid", port, folder], folder / "log", port, cwd=ROOT)

    def register(self, site_url):
        """Gives the settings of a new client, whose secret and redirect address the provider then checks."""
        client = self.http.post("/clients/", data={"redirect": f"{site_url}/accounts/sso/callback/"}).json()
        return {
            "REDRAFT_OIDC_ISSUER": self.issuer,
            "REDRAFT_OIDC_CLIENT_ID": client["id"],
            "REDRAFT_OIDC_CLIENT_SECRET": client["secret"],
            "REDRAFT_OIDC_NAME": "Acme ID",
        }

    def knows(self, subject, email, **claims):
        self.http.put(f"/people/{subject}/", json={"email": email, "email_verified": True} | claims).raise_for_status()

    def answer(self, client, subject, start="/accounts/sso/"):
        """Where the provider sends the browser after its form."""
        self.http.cookies.clear()
        form = self.http.get(client.get(start)["Location"]).next_request.url
        return self.http.send(self.http.post(form, data={"name": subject}).next_request).headers["Location"]

    def sign_in(self, client, email, subject="1", start="/accounts/sso/", **claims):
        self.knows(subject, email, **claims)
        return client.get(self.answer(client, subject, start), follow=True)


@pytest.fixture(scope="module")
def openid_provider(tmp_path_factory):
    provider = Provider(tmp_path_factory.mktemp("openid"))
    with provider.http:
        yield provider
    provider.kill()


@pytest.fixture
def sso(openid_provider, settings, db):
    for name, value in openid_provider.register("http://testserver").items():
        setattr(settings, name, value)
    return openid_provider
