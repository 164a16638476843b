import pytest

from research.text.languages import detect_language

QUESTIONS = {
    "en": [
        "Is Société Générale solvent?",
        "Is Deutsche Bank solvent?",
        "Is Banco de la Nación Argentina profitable?",
        "Who owns Électricité de France?",
        "Compare Crédit Agricole and Société Générale",
        "Summarise “À la recherche du temps perdu”",
        "Who wrote 'Cien años de soledad'?",
        "What does the Bundesministerium für Wirtschaft und Klimaschutz do?",
        "La Poste: is it solvent?",
        "Who directed 千と千尋の神隠し?",
        "Is 任天堂 profitable?",
        "Is Газпром solvent?",
        "Explain https://fr.example.org/la-banque-est-elle-solvable-et-pourquoi",
        "Why does `berechne_die_summe(der, werte)` fail?",
        "What Are The Risks Of Nuclear Power?",
        "heat pump running costs in cold climates",
    ],
    "de": [
        "Ist Société Générale zahlungsfähig?",
        "Was ist die Bank of England?",
        "Wer schrieb The Lord of the Rings?",
        "Vorteile und Nachteile der Kernenergie",
        "Welche Folgen hat der Inflation Reduction Act?",
        "Wie funktioniert `for item in items: print(item)`?",
    ],
    "fr": [
        "La Bank of America est-elle solvable ?",
        "Qui a écrit « The Catcher in the Rye » ?",
        "Que fait Deutsche Bank ?",
    ],
    "es": ["¿Es solvente Société Générale?", "¿Quién dirige el Massachusetts Institute of Technology?"],
    "pt": ["O Bank of England é independente?"],
    "it": ["Chi ha scritto The Old Man and the Sea?"],
    "nl": ["Is Société Générale financieel gezond?", "Wat doet de Bank of England?"],
    "sv": ["Hur mycket tjänade Bank of America förra året?"],
    "pl": ["Czy Société Générale jest wypłacalny?"],
    "ru": ["Кто написал The Lord of the Rings?", "Чем занимается Société Générale?"],
    "ja": [
        "Société Généraleは健全か？",
        "The Lord of the Ringsの作者は誰？",
        "Python の is と == の違いは？",
        "Who Framed Roger Rabbitの監督",
    ],
    "zh": ["The Beatles 为什么解散？", "Société Générale的偿付能力如何？"],
    "ko": ["Bank of America는 안전한가요?"],
    "": ["", "?", "Société Générale", "Société Générale solvency", "https://example.org/de/die-bank", "`x = 1`"],
}


@pytest.mark.parametrize(("language", "question"), [(code, q) for code, own in QUESTIONS.items() for q in own])
def test_names_titles_code_and_addresses_do_not_decide_the_language(language, question):
    assert detect_language(question) == language
