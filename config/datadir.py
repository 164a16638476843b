"""The data folder and the secret key in it, made on first use."""

import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def secret_key_in(folder: Path) -> str:
    file = folder / "secret-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / "secret-key.lock"):
            if not (file.exists() and file.read_text().strip()):  # a full disk can leave it empty
                file.touch(mode=0o600)
                file.write_text(secrets.token_urlsafe(50))
            return file.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be used ({error.strerror}). "
            "Set REDRAFT_DATA_DIR to a folder that you can write."
        ) from error
