"""The languages in which code can write a report's own headings and marks. Others get English ones."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from research.text.own_words import FRAMES, JOINS, LATIN, outside_names, prose_of, votes_of, words_of
from research.text.words import UNSPACED


class Labels(NamedTuple):
    name: str  # in English, for prompts
    own_name: str
    summary: str
    open_questions: str
    references: str
    evidence: str
    disagreement: str
    doubtful: str
    disputed: str
    unverified: str
    unchecked: str
    partial: str


_TABLE = {
    "en": "English|English|Summary|Open questions|References|Evidence|Where sources disagree|doubtful|disputed"
    "|unverified|unchecked|Partial report",
    "ja": "Japanese|日本語|要約|未解決の問い|参考文献|根拠|情報源の食い違い"
    "|要確認|異論あり|未検証|未照合|未完のレポート",
    "zh": "Chinese|中文|摘要|待解问题|参考文献|证据|来源分歧|存疑|有争议|未核实|未核对|部分报告",
    "ko": "Korean|한국어|요약|남은 질문|참고 문헌|근거|출처 간 불일치|의심됨|이견 있음|미검증|미확인|부분 보고서",
    "de": "German|Deutsch|Zusammenfassung|Offene Fragen|Quellen|Belege|Wo Quellen sich widersprechen|zweifelhaft"
    "|umstritten|unbelegt|ungeprüft|Unvollständiger Bericht",
    "fr": "French|Français|Résumé|Questions ouvertes|Références|Preuves|Désaccords entre sources|douteux|contesté"
    "|non étayé|non vérifié|Rapport partiel",
    "es": "Spanish|Español|Resumen|Preguntas abiertas|Referencias|Pruebas|Discrepancias entre fuentes|dudoso"
    "|discutido|sin respaldo|sin comprobar|Informe parcial",
    "pt": "Portuguese|Português|Resumo|Questões em aberto|Referências|Evidências|Divergências entre fontes|duvidoso"
    "|contestado|sem fonte|não verificado|Relatório parcial",
    "it": "Italian|Italiano|Sintesi|Questioni aperte|Riferimenti|Prove|Fonti in disaccordo|dubbio|contestato"
    "|senza fonte|non verificato|Rapporto parziale",
    "nl": "Dutch|Nederlands|Samenvatting|Open vragen|Bronnen|Bewijs|Waar bronnen verschillen|twijfelachtig|betwist"
    "|zonder bron|niet gecontroleerd|Onvolledig rapport",
    "ru": "Russian|Русский|Резюме|Открытые вопросы|Источники|Подтверждения|Расхождения источников|сомнительно"
    "|спорно|не подтверждено|не проверено|Неполный отчёт",
    "ar": "Arabic|العربية|الملخص|أسئلة مفتوحة|المراجع|الأدلة|مواضع اختلاف المصادر|مشكوك فيه|محل خلاف"
    "|غير موثق|لم يراجع|تقرير جزئي",
    "he": "Hebrew|עברית|תקציר|שאלות פתוחות|מקורות|ראיות|מחלוקות בין המקורות|מוטל בספק|שנוי במחלוקת"
    "|לא מאומת|לא נבדק|דוח חלקי",
    "fa": "Persian|فارسی|چکیده|پرسش‌های باز|منابع|شواهد|موارد اختلاف منابع|مشکوک|مورد اختلاف"
    "|بدون منبع|بررسی نشده|گزارش ناتمام",
    "ur": "Urdu|اردو|خلاصہ|حل طلب سوالات|حوالہ جات|شواہد|ذرائع میں اختلاف|مشکوک|متنازع"
    "|غیر مصدقہ|جانچ نہیں ہوئی|جزوی رپورٹ",
    "hi": "Hindi|हिन्दी|सारांश|खुले प्रश्न|संदर्भ|साक्ष्य|स्रोतों में मतभेद|संदिग्ध|विवादित|अपुष्ट|जाँच बाकी|आंशिक रिपोर्ट",
}
LANGUAGES = {code: Labels(*row.split("|")) for code, row in _TABLE.items()}
REFERENCE_TITLES = {labels.references.casefold() for labels in LANGUAGES.values()}
REFERENCE_TITLES |= {"sources", "bibliography", "works cited", "citations", "footnotes", "参考资料", "引用文献", "出典"}
_EAST_ASIAN_FRAME = re.compile(rf"[{LATIN}][{UNSPACED}가-힯]|[{UNSPACED}][？。]")
_SURE = 0.6
_ENOUGH_WORDS = 8  # for statistics alone
_LONGEST_READ = 2000


def without_region(language: str) -> str:
    """A translation may be into "pt-br"."""
    return language.partition("-")[0]


def labels_for(language: str) -> Labels:
    return LANGUAGES.get(without_region(language), LANGUAGES["en"])


def detect_language(text: str) -> str:
    """The text's language code, or "" when a short text leaves it in doubt."""
    prose = prose_of(text[:_LONGEST_READ])
    words = words_of(prose)
    own = outside_names(words)
    latin, other = ([word.text.lower() for word in own if word.is_latin == wanted] for wanted in (True, False))
    votes = votes_of(latin, FRAMES)
    leads = other and not own[0].is_latin and len("".join(other)) > len("".join(latin))
    is_aside = len(latin) >= _ENOUGH_WORDS and len("".join(other)) < len(latin)  # a few foreign terms in a long text
    if other and not is_aside and (leads or not votes or _EAST_ASIAN_FRAME.search(prose)):
        if re.search("[ぁ-ゟ]", "".join(other)) and len(other) < _ENOUGH_WORDS:
            return "ja"
        return _likeliest(" ".join(other)) or _by_votes(other, votes_of(other, FRAMES))
    if len(latin) >= _ENOUGH_WORDS and (code := _likeliest(" ".join(latin))):
        return code
    if latin:
        return _by_votes(latin, votes + votes_of(latin, JOINS))
    # Capitals throughout: a headline, or German nouns. A name alone has no language.
    lowered = [word.text.lower() for word in words]
    votes = votes_of(lowered, FRAMES) + votes_of(lowered, JOINS)
    return _by_votes(lowered, votes) if votes or not all(word.is_latin for word in words) else ""


def language_of_search(query: str) -> str:
    """English, unless its letters or its grammar say otherwise. A "per" or a "de" among keywords proves nothing."""
    code = without_region(detect_language(query))
    is_shown = not query.isascii() or votes_of(query.lower().split(), FRAMES)[code]
    return code if code and is_shown else "en"


def _by_votes(words: list[str], votes: Counter[str]) -> str:
    """Each common word is a vote. Statistics break ties, and count for more with every word."""
    ranked = _identifier().rank(" ".join(words))
    scores = {code: votes[code] + chance * len(words) / 2 for code, chance in ranked}
    best = max(scores, key=scores.__getitem__)
    return best if votes[best] or (len(words) > 1 and dict(ranked)[best] >= _SURE) else ""


def _likeliest(text: str) -> str:
    code, confidence = _identifier().classify(text)
    return code if confidence >= _SURE else ""


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
