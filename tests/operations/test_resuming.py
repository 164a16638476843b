"""What a stop leaves behind is taken up again, unless its owner deleted it."""

import pytest
from django.core.management import CommandError, call_command

from research.library.deleting import delete
from research.runs import control
from tests.driving import begin


def test_a_deleted_run_is_not_resumed(db, standins):
    query = begin()
    control.pause(query.pk)
    delete(query.pk)
    with pytest.raises(CommandError, match="No run is interrupted"):
        call_command("resume")
    with pytest.raises(CommandError, match="No run has the id"):
        call_command("resume", str(query.pk))
