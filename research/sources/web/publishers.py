"""The DOI in a publisher's address. Only their own sites count, or any page could borrow a paper's authors."""

import re
from urllib.parse import unquote

from research.evidence.papers import Paper
from research.sources.web.scope import host_of

_SITES = """acm.org acpjournals.org acs.org aeaweb.org ahajournals.org annualreviews.org aps.org ascopubs.org asm.org
    biomedcentral.com biorxiv.org frontiersin.org healthaffairs.org informs.org iop.org medrxiv.org nejm.org plos.org
    pnas.org royalsocietypublishing.org sagepub.com science.org siam.org springer.com springeropen.com tandfonline.com
    journals.uchicago.edu wiley.com"""
_ENDINGS = tuple(f".{site}" for site in _SITES.split())
_DOI = re.compile(r"(?:^[^?#]*?/|[?&]id=)(10\.\d{4,}/[^?#&]+)")
_VIEW = re.compile(r"(?:(?<=\d{6})v\d+)?(?:\.full|\.abstract)?(?:\.pdf|/(?:full|abstract|pdf|meta))?/?$")
_NATURE = re.compile(r"https?://(?:www\.)?nature\.com/articles/([\w.-]+?)(?:\.pdf)?(?:[?#].*)?")


def doi_at(url: str) -> str:
    """Empty for any other address. A wrong guess costs nothing, as no catalogue will have a record of it."""
    if found := _NATURE.fullmatch(url):
        return f"10.1038/{found[1]}"
    if f".{host_of(url)}".endswith(_ENDINGS) and (found := _DOI.search(unquote(url))):
        return _VIEW.sub("", found[1], count=1)
    return ""


def with_own_page(url: str, paper: Paper) -> Paper:
    """It may show the whole paper, as to a subscriber's network. It comes last, since it may also show only a part."""
    return paper.model_copy(update={"copies": tuple(dict.fromkeys([*paper.copies, url]))}) if doi_at(url) else paper
