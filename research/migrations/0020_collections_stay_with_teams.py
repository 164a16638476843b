from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Q


def settle(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Nobody noted who added a file, so any collection of a team may hold colleagues' files."""
    for collection in apps.get_model("research", "Collection").objects.exclude(team=None):
        members = apps.get_model("research", "Membership").objects.filter(team=collection.team_id).order_by("pk")
        heir = members.filter(role="owner").first()
        if heir and collection.owner_id and not members.filter(user=collection.owner_id).exclude(role="viewer"):
            collection.owner_id = heir.user_id
        collection.is_joint = True
        collection.save()
    by_admins = Q(inviter=None) | Q(inviter__is_admin=True)
    apps.get_model("research", "Invitation").objects.filter(by_admins).update(opens_account=True)


class Migration(migrations.Migration):
    dependencies = [("research", "0019_invitations_approvals_and_joint_collections")]
    operations = [migrations.RunPython(settle, migrations.RunPython.noop)]
