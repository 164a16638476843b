"""A small web on loopback: two search engines and the pages that they list, all made from the request alone."""

import hashlib
import json
import random
import re
import time
from datetime import date, timedelta
from functools import lru_cache
from html import escape
from urllib.parse import parse_qs, quote, unquote, urlsplit

SEARCH_SECONDS, PAGE_SECONDS = 0.5, 0.3
HITS, PAGE_WORDS = 6, 1500
NEWEST = date(2025, 12, 1)
GENERATED = re.compile(r"/pages/[0-9a-f]{10}-\d/([^/?]*)")

VOCABULARY = {
    "people": """auditors brokers carriers chemists clinics councils couriers curators dealers designers editors
        engineers exporters farmers foundries growers hospitals hotels importers inspectors insurers laboratories
        landlords lenders libraries millers ministries museums nurses operators pharmacies pilots planners printers
        refiners regulators retailers schools shipyards surveyors teachers tenants traders unions utilities vendors""",
    "verb": """absorbed adjusted approved assembled audited bought cancelled certified charted checked combined compared
        converted counted deferred delivered discarded documented doubled examined expanded financed flagged gathered
        halved imported installed leased licensed mapped measured merged monitored ordered postponed ranked rebuilt
        recorded recovered reduced rejected renewed repaired replaced restored sampled scheduled shipped simplified
        sorted tested traced upgraded verified weighed withdrew""",
    "kind": """annual automated basic bulky cautious central cheap coastal compact costly custom daily damaged dense
        digital domestic durable early elderly fragile foreign formal frequent heavy hidden hybrid idle indoor informal
        joint local manual mature minor mobile modest modular narrow nightly offshore optional outdoor partial portable
        private public quiet rapid regional remote routine rural seasonal shared spare stable strict temporary urban
        urgent voluntary weekly""",
    "things": """accounts alarms archives batches batteries boilers bonds bridges budgets cables cameras canals cargoes
        catalogues claims contracts courses cranes crates depots devices drills engines fees filters fleets forecasts
        furnaces gauges grants harbours invoices journals kilns ledgers lenses loans machines manuals meters models
        motors networks orchards panels parcels patents permits pipelines pumps quotas receipts reservoirs routes
        samples sensors servers shifts signals stations subsidies tanks tariffs terminals tickets timetables tools
        tunnels turbines valves vessels vouchers wages warehouses warranties wells workshops""",
    "measure": """accuracy adoption attendance availability backlog capacity consumption coverage delay demand downtime
        efficiency enrolment expenditure exposure growth income latency leakage lifespan margin noise occupancy output
        overtime pollution productivity reliability retention revenue safety satisfaction spending throughput traffic
        turnover uptake usage waste yield""",
    "moved": "climbed declined dipped dropped eased fell grew improved jumped rebounded rose shrank slipped surged",
    "place": """Argentina Austria Belgium Bolivia Botswana Brazil Canada Chile Colombia Croatia Denmark Ecuador Egypt
        Estonia Finland France Germany Ghana Greece Hungary Iceland India Ireland Italy Japan Jordan Kenya Latvia
        Malaysia Mexico Morocco Namibia Nepal Norway Oman Panama Peru Poland Portugal Romania Senegal Singapore
        Slovenia Spain Sweden Thailand Tunisia Uruguay Vietnam Zambia""",
    "paper": "Bulletin Chronicle Courier Digest Dispatch Gazette Herald Journal Monitor Observer Quarterly Review",
}
WORDS = {slot: words.split() for slot, words in VOCABULARY.items()}
SENTENCES = [
    "In {year}, {people} in {place} {verb} {count} {kind} {things} for {topic}, and {measure} {moved} by {share}.",
    "Where {people} {verb} {kind} {things}, the {measure} of {topic} {moved} by {share} across {place}.",
    "The {measure} of {topic} {moved} to {share} after {kind} {people} {verb} their {things} in {place}.",
    "About {count} {people} from {place} {verb} {kind} {things} because {topic} had changed their {measure}.",
    "For {topic}, {kind} {things} cost {money} in {place}, while {measure} among {people} {moved}.",
    "Some {share} of {kind} {people} {verb} {things} before {topic} reached {place} in {year}.",
    "Work on {topic} let {people} in {place} save {money} once they had {verb} {kind} {things}.",
    "By {year}, {measure} had {share} more weight in how {people} {verb} {topic} against {kind} {things}.",
    "Although {measure} {moved} in {place}, {people} still {verb} {count} {kind} {things} tied to {topic}.",
    "With {topic} in use, {people} {verb} {kind} {things} and their {measure} {moved} for {span}.",
]


class Slots:
    """Fills a sentence's blanks from one page's own random numbers."""

    def __init__(self, path):
        self.random = random.Random(path)
        generated = GENERATED.fullmatch(path)
        self.query = (unquote(generated.group(1)) if generated else "").replace("-", " ").split() or ["research"]

    def __getitem__(self, slot):
        return self.random.choice(WORDS[slot]) if slot in WORDS else getattr(self, slot)()

    def topic(self):
        telling = [word for word in self.query if len(word) > 3] or self.query
        start = self.random.randrange(max(1, len(telling) - 1))
        return " ".join(telling[start : start + 2])

    def year(self):
        return self.random.randint(2005, 2024)

    def count(self):
        return f"{self.random.randint(40, 90_000):,}"

    def share(self):
        return f"{self.random.randint(11, 899) / 10}%"

    def money(self):
        return f"${self.random.randint(11, 4999) / 10} million"

    def span(self):
        return f"{self.random.randint(3, 48)} months"

    def sentence(self):
        return self.random.choice(SENTENCES).format_map(self)

    def front_matter(self):
        title = f"{' '.join(self.query[:8])}: {self['kind']} {self['things']} in {self['place']}"
        published = NEWEST - timedelta(days=self.random.randrange(300))
        return title[0].upper() + title[1:], f"{self['place']} {self['paper']}", published


@lru_cache(maxsize=1024)
def article(path):
    slots = Slots(path)
    title, publisher, published = slots.front_matter()
    sentences, words = [], 0
    while words < PAGE_WORDS:
        sentences.append(slots.sentence())
        words += len(sentences[-1].split())
    paragraphs = (" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5))
    body = "\n".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{escape(title)}</title>
<meta property="og:site_name" content="{publisher}">
<meta property="article:published_time" content="{published}T08:00:00Z"></head>
<body><nav><a href="/">Front page</a></nav>
<article><h1>{escape(title)}</h1>
{body}
</article><footer>All rights reserved.</footer></body></html>"""


def paths_for(query):
    digest = hashlib.sha256(query.encode()).hexdigest()[:10]
    slug = quote("-".join(re.findall(r"\w+", query)[:24])[:200])
    return [f"/pages/{digest}-{number}/{slug}" for number in range(1, HITS + 1)]


def listing(path, origin):
    slots = Slots(path)
    title, _, published = slots.front_matter()
    hit = {"url": origin + path if path.startswith("/") else path, "title": title, "content": slots.sentence()}
    return hit | {"publishedDate": f"{published}T08:00:00" if GENERATED.fullmatch(path) else None}


def duckduckgo_html(hits):
    rows = "".join(
        f'<div class="result__body"><h2>{escape(hit["title"])}</h2>'
        f'<a href="{escape(hit["url"])}">{escape(hit["content"])}</a></div>'
        for hit in hits
    )
    return f"<html><body>{rows or '<div class=no-results>No results.</div>'}</body></html>"


class Web:
    def __init__(self, speed=1.0):
        self.speed = speed
        self.requests = []  # every path asked for, with its query string
        self.pages = {}  # path -> body, (status, body) or (status, body, headers)
        self.results = None  # paths or URLs that every search lists
        self.search_statuses = []  # one is used up by each search
        self.rewrite = None  # (path, html) -> html, for generated pages

    def handle(self, handler):
        self.requests.append(handler.path)
        route = urlsplit(handler.path).path
        reply = self.search(handler, route) if route in ("/search", "/html/") else self.page(handler.path)
        send(handler, *reply)

    def search(self, handler, route):
        form = handler.rfile.read(int(handler.headers.get("Content-Length") or 0)).decode()
        query = parse_qs(form or urlsplit(handler.path).query).get("q", [""])[0]
        time.sleep(SEARCH_SECONDS / self.speed)
        if (status := self.next_status()) != 200:
            return status, "<html><body>Try again later.</body></html>"
        paths = paths_for(query) if self.results is None else self.results
        hits = [listing(path, f"http://{handler.headers['Host']}") for path in paths]
        if route == "/html/":
            return 200, duckduckgo_html(hits)
        reply = {"query": query, "results": hits, "unresponsive_engines": []}
        return 200, json.dumps(reply), {"Content-Type": "application/json"}

    def next_status(self):
        try:
            return self.search_statuses.pop(0)
        except IndexError:
            return 200

    def page(self, path):
        due = time.monotonic() + (0 if path == "/robots.txt" else PAGE_SECONDS / self.speed)
        reply = self.content(path)
        time.sleep(max(0, due - time.monotonic()))
        return reply

    def content(self, path):
        if path in self.pages:
            return self.pages[path] if isinstance(self.pages[path], tuple) else (200, self.pages[path])
        if path == "/robots.txt":
            return 200, "User-agent: *\nAllow: /\n", {"Content-Type": "text/plain"}
        if not GENERATED.fullmatch(path) and path not in (self.results or ()):
            return 404, "<html><body>Not found.</body></html>"
        return 200, self.rewrite(path, article(path)) if self.rewrite else article(path)


def send(handler, status, body, headers=None):
    kind = "text/html; charset=utf-8" if isinstance(body, str) else "application/octet-stream"
    data = body.encode() if isinstance(body, str) else body
    try:
        handler.send_response(status)
        for name, value in ({"Content-Type": kind, "Content-Length": str(len(data))} | (headers or {})).items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(data)
    except ConnectionError:  # the reader gave up waiting
        handler.close_connection = True
