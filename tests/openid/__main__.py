"""`python -m tests.openid PORT FOLDER`: django-oidc-provider as a site of its own, which signs in whoever is named."""

import json
import sys
from secrets import token_hex

import django
from django.conf import settings
from django.core.management import call_command
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import include, path

PORT, FOLDER = sys.argv[1:]
CLAIMS = {}  # by subject

settings.configure(
    SECRET_KEY=token_hex(),
    ALLOWED_HOSTS=["127.0.0.1", "localhost"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions", "oidc_provider"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
    ],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{FOLDER}/openid.sqlite3"}},
    TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
    SESSION_COOKIE_NAME="provider",  # cookies know no ports, and Redraft is on the same host
    OIDC_LOGIN_URL="/login/",
    OIDC_USERINFO="__main__.user_info",
    OIDC_IDTOKEN_SUB_GENERATOR="__main__.subject",
    OIDC_IDTOKEN_PROCESSING_HOOK="__main__.id_token",
)
django.setup()

from django.contrib.auth import login  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from oidc_provider.models import Client, ResponseType  # noqa: E402


def subject(user):
    return user.username


def user_info(claims, user):
    return claims | CLAIMS[user.username]


def id_token(claims, user, **_):
    return claims | CLAIMS[user.username].get("id_token", {})


def add_client(request):
    client = Client.objects.create(
        client_id=token_hex(), client_secret=token_hex(), require_consent=False, _redirect_uris=request.POST["redirect"]
    )
    client.response_types.add(ResponseType.objects.get(value="code"))
    return JsonResponse({"id": client.client_id, "secret": client.client_secret})


def set_claims(request, name):
    CLAIMS[name] = json.loads(request.body)
    return HttpResponse()


def sign_in(request):
    if request.method == "GET":
        return HttpResponse('<form method="post"><label>Name <input name="name"></label></form>')
    login(request, User.objects.get_or_create(username=request.POST["name"])[0])
    return redirect(request.GET["next"])


urlpatterns = [
    path("clients/", add_client),
    path("people/<name>/", set_claims),
    path("login/", sign_in),
    path("openid/", include("oidc_provider.urls", namespace="oidc_provider")),
]

call_command("migrate", verbosity=0)
call_command("creatersakey")
call_command("runserver", f"127.0.0.1:{PORT}", "--noreload", "--skip-checks")
