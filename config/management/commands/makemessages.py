from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Also takes the wording of each `Message`, which the layers that know no Django can write."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=Message:2"]
