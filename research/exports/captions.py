"""The few words that only an export needs, in the languages of `research.text.languages`."""

from typing import NamedTuple

from research.text.languages import without_region


class Captions(NamedTuple):
    revision: str
    read: str
    cited: str
    rival: str
    rows: str  # behind a result, of all


class SourceCaptions(NamedTuple):
    heading: str
    read: str
    searched: str
    unreadable: str
    gaps: str
    more: str


_CAPTIONS = {
    "en": Captions("Revision {}", "read {}", "Cited source", "Conflicting source", "{} of {} rows"),
    "ja": Captions("第{}版", "{} 閲覧", "引用した情報源", "食い違う情報源", "{1}行中{0}行"),
    "zh": Captions("第{}版", "{} 访问", "引用的来源", "相左的来源", "{1}行中的{0}行"),
    "ko": Captions("제{}판", "{} 열람", "인용한 출처", "상충하는 출처", "{1}행 중 {0}행"),
    "de": Captions("Fassung {}", "abgerufen {}", "Zitierte Quelle", "Widersprechende Quelle", "{} von {} Zeilen"),
    "fr": Captions("Version {}", "consulté le {}", "Source citée", "Source contraire", "{} lignes sur {}"),
    "es": Captions("Versión {}", "consultado el {}", "Fuente citada", "Fuente contraria", "{} de {} filas"),
    "pt": Captions("Versão {}", "consultado em {}", "Fonte citada", "Fonte contrária", "{} de {} linhas"),
    "it": Captions("Versione {}", "consultato il {}", "Fonte citata", "Fonte contraria", "{} righe su {}"),
    "nl": Captions("Versie {}", "geraadpleegd {}", "Aangehaalde bron", "Tegensprekende bron", "{} van {} rijen"),
    "ru": Captions(
        "Редакция {}", "дата обращения {}", "Цитируемый источник", "Противоречащий источник", "строк: {} из {}"
    ),
    "ar": Captions("النسخة {}", "تاريخ الاطلاع {}", "المصدر المستشهد به", "المصدر المخالف", "الصفوف: {} من {}"),
    "he": Captions("גרסה {}", "נקרא בתאריך {}", "המקור המצוטט", "המקור הסותר", "{} מתוך {} שורות"),
    "fa": Captions("ویرایش {}", "تاریخ بازدید {}", "منبع استنادشده", "منبع مخالف", "{} از {} سطر"),
    "ur": Captions("نسخہ {}", "تاریخ مطالعہ {}", "حوالہ دیا گیا ماخذ", "مخالف ماخذ", "{1} میں سے {0} قطاریں"),
    "hi": Captions("संस्करण {}", "{} को पढ़ा गया", "उद्धृत स्रोत", "विरोधी स्रोत", "{1} में से {0} पंक्तियाँ"),
}
_SOURCE_CAPTIONS = {
    "en": SourceCaptions(
        "Other sources",
        "Read in part or whole, not cited",
        "Only searched",
        "Unreadable",
        "With parts that could not be read",
        "and {} more",
    ),
    "ja": SourceCaptions(
        "その他の情報源",
        "一部または全部を読んだが引用なし",
        "検索のみ",
        "読み取り不可",
        "読み取れない部分あり",
        "ほか{}件",
    ),
    "zh": SourceCaptions("其他来源", "已部分或全部阅读，未引用", "仅检索", "无法读取", "部分内容无法读取", "另有{}项"),
    "ko": SourceCaptions(
        "그 밖의 출처",
        "일부 또는 전부 읽었으나 인용하지 않음",
        "검색만 함",
        "읽을 수 없음",
        "읽지 못한 부분 있음",
        "외 {}건",
    ),
    "de": SourceCaptions(
        "Weitere Quellen",
        "Ganz oder teilweise gelesen, nicht zitiert",
        "Nur durchsucht",
        "Nicht lesbar",
        "Teilweise nicht lesbar",
        "und {} weitere",
    ),
    "fr": SourceCaptions(
        "Autres sources",
        "Lues en tout ou partie, non citées",
        "Seulement interrogées",
        "Illisibles",
        "En partie illisibles",
        "et {} de plus",
    ),
    "es": SourceCaptions(
        "Otras fuentes",
        "Leídas total o parcialmente, no citadas",
        "Solo incluidas en la búsqueda",
        "Ilegibles",
        "Con partes ilegibles",
        "y {} más",
    ),
    "pt": SourceCaptions(
        "Outras fontes",
        "Lidas no todo ou em parte, não citadas",
        "Apenas pesquisadas",
        "Ilegíveis",
        "Com partes ilegíveis",
        "e mais {}",
    ),
    "it": SourceCaptions(
        "Altre fonti",
        "Lette in tutto o in parte, non citate",
        "Solo incluse nella ricerca",
        "Illeggibili",
        "Con parti illeggibili",
        "e altre {}",
    ),
    "nl": SourceCaptions(
        "Overige bronnen",
        "Geheel of deels gelezen, niet aangehaald",
        "Alleen doorzocht",
        "Onleesbaar",
        "Deels onleesbaar",
        "en nog {}",
    ),
    "ru": SourceCaptions(
        "Другие источники",
        "Прочитаны полностью или частично, не цитируются",
        "Только поиск",
        "Не удалось прочитать",
        "Есть нечитаемые части",
        "и ещё {}",
    ),
    "ar": SourceCaptions(
        "مصادر أخرى",
        "قرئت كليا أو جزئيا دون استشهاد",
        "شملها البحث فقط",
        "تعذرت قراءتها",
        "تعذرت قراءة أجزاء منها",
        "و{} أخرى",
    ),
    "he": SourceCaptions(
        "מקורות נוספים",
        "נקראו במלואם או בחלקם ולא צוטטו",
        "נכללו בחיפוש בלבד",
        "לא קריאים",
        "עם חלקים לא קריאים",
        "ועוד {}",
    ),
    "fa": SourceCaptions(
        "منابع دیگر", "خوانده شده، بدون استناد", "فقط جستجو شده", "ناخوانا", "دارای بخش ناخوانا", "و {} مورد دیگر"
    ),
    "ur": SourceCaptions(
        "دیگر ذرائع",
        "پڑھے گئے، حوالہ نہیں دیا گیا",
        "صرف تلاش کیے گئے",
        "ناقابل مطالعہ",
        "کچھ حصے ناقابل مطالعہ",
        "اور {} مزید",
    ),
    "hi": SourceCaptions(
        "अन्य स्रोत", "पूरे या आंशिक पढ़े गए, उद्धृत नहीं", "केवल खोजे गए", "अपठनीय", "कुछ भाग अपठनीय", "और {} अन्य"
    ),
}


def captions_for(language: str) -> Captions:
    return _CAPTIONS.get(without_region(language), _CAPTIONS["en"])


def source_captions_for(language: str) -> SourceCaptions:
    return _SOURCE_CAPTIONS.get(without_region(language), _SOURCE_CAPTIONS["en"])
