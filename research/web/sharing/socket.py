from collections.abc import Hashable
from typing import Any

from research.access import Access, Role, open_link
from research.web.live.socket import ReportSocket
from research.web.sharing.showing import Showing


class LinkSocket(ReportSocket):
    @property
    def credential(self) -> Hashable:
        return self.scope["url_route"]["kwargs"]["token"]

    def authorise(self) -> Access:
        self.link = open_link(str(self.credential))
        return Access(self.link.query, Role.VIEWER)

    def render(self, access: Access) -> dict[str, str]:
        self.link.query = access.query
        return Showing(self.link).parts

    async def query_streamed(self, event: dict[str, Any]) -> None:
        """Text that is still being written belongs to no revision, so no link shows it."""
