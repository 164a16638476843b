"""`redraft` and `python manage.py`."""

import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

_WRONG_USAGE = 2


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Interrupted.")
    except BrokenPipeError:  # as after `| head`; an ordinary exit would flush into the pipe again
        os._exit(1)


def _dispatch(arguments: list[str]) -> None:
    """Left to Django, these would give its version and its own commands, which work but are not listed."""
    if arguments in (["--version"], ["version"]):
        print(version("redraft"))
        return
    django.setup()
    if arguments in ([], ["--help"], ["-h"], ["help"]):
        print(_overview())
    elif arguments[0] in (*get_commands(), "help"):
        execute_from_command_line()
    else:
        print(f"There is no command “{arguments[0]}”. `redraft --help` lists them.", file=sys.stderr)
        sys.exit(_WRONG_USAGE)


def _overview() -> str:
    names = sorted(name for name, app in get_commands().items() if app == "research")
    lines = (f"  {name:<10}{load_command_class('research', name).help}" for name in names)
    return "\n".join(["Usage: redraft COMMAND ...", "", *lines, "", "`redraft COMMAND --help` gives its options."])
