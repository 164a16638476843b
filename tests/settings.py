"""The product's settings, cut off from the developer's own environment and data."""

import atexit
import os
import shutil
import tempfile

PRODUCT_VARIABLES = (
    "REDRAFT_",
    "OPENAI_",
    "SEARXNG_",
    "DUCKDUCKGO_",
    "BRAVE_",
    "TAVILY_",
    "OPENALEX_",
    "NCBI_",
    "EMAIL_",
    "DATABASE_URL",
    "REDIS_URL",
)
for name in [name for name in os.environ if name.startswith(PRODUCT_VARIABLES)]:
    del os.environ[name]
os.environ["REDRAFT_DATA_DIR"] = os.environ["REDRAFT_MODEL_DIR"] = tempfile.mkdtemp(prefix="redraft-tests-")
atexit.register(shutil.rmtree, os.environ["REDRAFT_DATA_DIR"], ignore_errors=True)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running in the test's thread

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, so that tests can use it from several threads.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
WORK_ASIDE = False  # a child process would not find the tests' database
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
