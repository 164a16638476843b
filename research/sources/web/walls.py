"""Tells a page that stands in front of the content, though sent with status 200, from the content."""

import re
from urllib.parse import urlsplit

from research.sources.reading import Reading
from research.text.messages import Message
from research.text.words import count_words

_WALL_WORDS = 150  # anything longer may be an article about such walls
_BARE_WORDS = 50  # markup counts only below this: ordinary pages carry sign-in forms and bot scripts too

CHALLENGE = Message("wall_challenge", "The site showed a check for robots instead of the page.")
SIGN_IN = Message("wall_sign_in", "The site asks for a sign-in or a subscription.")
_SCRIPT = Message("wall_script", "The page shows its text only with JavaScript.")
_CONSENT = Message("wall_consent", "The site showed a cookie notice instead of the page.")

_PHRASES = {
    CHALLENGE: (
        r"^(just a moment\W*$|access denied|attention required)|checking (if the site|your browser)",
        r"(verif\w+|confirm|prove|making sure) (that )?you('re| are) (a human|human|not a (ro)?bot)",
        r"are you a (ro)?bot|unusual traffic from|pardon our interruption|incapsula incident",
        r"(complete|solve) the (security check|captcha)|javascript and cookies to continue",
        r"安全验证|人机验证|ロボットではありません|kein roboter|pas un robot|no eres un robot",
    ),
    SIGN_IN: (
        r"\A(sign|log) ?in($| [-|·–—])|(must|need to) (be (logg|sign)ed|log|sign) in(?! to (post|comment))",
        r"((sign|log) ?in|subscribe|register) to (continue|read|view|keep reading)|for subscribers only",
        r"请先?登录后|ログインしてください",
    ),
    _SCRIPT: (r"(please|need to|must) (enable|turn on) (javascript|js)\b(?! to view the comments)",),
    _CONSENT: (r"^before you continue to",),
}
_SAID = {reason: re.compile("|".join(phrases), re.I | re.M) for reason, phrases in _PHRASES.items()}
_MARKUP = {
    CHALLENGE: re.compile(rb"_cf_chl_opt|cf-challenge|captcha-delivery|px-captcha|_Incapsula_|anubis_challenge|awswaf"),
    SIGN_IN: re.compile(rb"""type=["']?password""", re.I),
}
_SIGN_IN_PATH = re.compile(r"/(log-?in|sign[-_]?in|sso|authwall)(\.\w+)?/?$", re.I)


def wall_reason(html: bytes, reading: Reading, url: str) -> str:
    """Why this is not the page that was asked for; empty if it is."""
    words = count_words(reading.text)
    if words > _WALL_WORDS:
        return ""
    shown = f"{reading.title}\n{reading.text}".replace("’", "'")
    reasons = [reason for reason, phrases in _SAID.items() if phrases.search(shown)]
    if words <= _BARE_WORDS:
        reasons += [reason for reason, markup in _MARKUP.items() if markup.search(html)]
    if _SIGN_IN_PATH.search(urlsplit(url).path):
        reasons.append(SIGN_IN)
    return reasons[0] if reasons else ""
