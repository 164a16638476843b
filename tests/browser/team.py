"""A script that makes a team with a report and a collection, and prints the paths of its member's pages."""

from tests.processes import PASSWORD

TEAM = f"""
from research.teams import links, membership
from tests.library.reports import make_report
owner, member = (User.objects.create_user(f"{{name}}@example.com", {PASSWORD!r}) for name in ("owner", "editor"))
team = membership.create_team(owner, "Heat pumps")
team.memberships.create(user=member, role="editor")
query = make_report(owner)
query.shares.create(team=team)
report = query.get_absolute_url()
collection = Collection.objects.create(name="Heat pumps", owner=member, team=team)
print(team.get_absolute_url(), collection.get_absolute_url(), report, report + "revisions/1/", report + "sources/")
"""
