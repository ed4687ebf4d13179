"""The regular expressions that the reading stages share. DuckDB, Polars and Python read `DAMAGED` alike."""

_LOWER = r"a-zà-öø-ɏά-ώа-џ\x{1E00}-\x{1EFF}"  # of the scripts that have initials
_CONSONANT = "[b-df-hj-np-tv-xz]"
_LETTER = "[A-Za-zÀ-ÂÄ-ÖØ-öø-įĴ-ňŊ-ž]"
# Too long to be initials, or with a vowel and a small letter.
_PIECE = f"(?:{_LETTER}{{4,}}|[A-Z][a-z]?[aeiouy][a-z]?|[AEIOUY][a-z]{{1,2}})"
_WORD = f"(?:[A-Z]')?{_PIECE}(?:-{_LETTER}{{2,}})?"
_SHORT_WORD = "(?=.*[aeiouy])[a-z]{3}"
# Greek, Cyrillic, Armenian, Hebrew, Arabic, Devanagari, Bangla, Thai, Georgian and kana.
_WORD_IN_ANOTHER_SCRIPT = "[ΆΈ-ώЀ-џԱ-Ֆա-ֆא-תء-يپ-ےँ-्ঁ-্ก-ฺเ-์ა-ჰぁ-ゖァ-ヺ]{2,}"
# What UTF-8's later bytes become when they are read as Latin-1 or Windows-1252.
_STRAY_BYTE = "[\x80-\xbfŒœŠšŸŽžƒˆ˜–—‚„†‡•…‰‹›€™‘“”]"

DAMAGED = "|".join(
    (
        f"[Â-ÅÈÎ-ÑÕ-Ù]{_STRAY_BYTE}|[à-í]{_STRAY_BYTE}{{2}}|â€",  # mojibake
        "\ufffd" + r"|\?[A-Za-z]|[A-Za-z]\? +[A-Za-z]",  # a lost letter
        "&#?[A-Za-z0-9]{2,8};",  # an HTML entity
        r"\\[^ ]",  # LaTeX
    )
)

_ADDRESSES = (
    "[^ <>(),;]+@[^ <>(),;]+",
    "(?:^| )@[^ ]+",
    r"(?:[a-z]+://|www\.)[^ ]+",
    r"[^ ]+\.(?:com|org|net|edu|gov|io|co\.uk)\b[^ ]*",
)
# Company, university, school, hospital, bank and so on, in scripts that have no spaces.
_UNSPACED_ORGANISATIONS = (
    "公司|会社|會社|大学|大學|学校|学院|學院|医院|病院|银行|銀行|研究所|集团|协会|協会|委员会",
    "회사|대학교|병원|은행|협회|연구소",
)

PATTERNS = {
    "damaged": DAMAGED,
    "address": "|".join(_ADDRESSES),
    "summary_row": r"^\W*(?i:(?:grand |sub-?)?totals?\b|n/a\W*$)|^#[A-Z/0]+[!?]$",  # the last is a spreadsheet's error
    "visible": r"[^\x00- \x{A0}\x{2000}-\x{200F}\x{3000}\x{FEFF}]",
    "han_organisation": "|".join(_UNSPACED_ORGANISATIONS),
    # In lower case and without dots: letters one by one, or a few with no vowel.
    "initials": f"[{_LOWER}](?:[/-]+[{_LOWER}])*-?|{_CONSONANT}{{2,3}}|{_CONSONANT}{{2}}-[a-z]|['/-]*",
    "more_than_initials": r"[^ .,-]{2}|[^\x00-\x{052F}]",  # two letters running, or one of a script without initials
    "han": r"々\x{3400}-\x{9FFF}\x{F900}-\x{FAFF}\x{20000}-\x{2FFFF}가-힣",
    "kana": "ぁ-ヿ",
    "scarce": r"ա-ևა-ჰሀ-ፗ\x{0900}-\x{097F}\x{0A00}-\x{0DFF}",
    # Spaces, punctuation, symbols and emoji, but for the marks that a word may hold or end in: ' / - . , &
    "symbols": r"\x00-%(-+:-@\[-`{-¿×÷՝։؛؟۔।॥\x{2000}-\x{2BFF}、-〄〈-〠\x{E000}-\x{F8FF}\x{FFFD}\x{1F000}-\x{1FAFF}",
    # Python reads this one. Ŀ is the one letter of a plain word that has another form in a key.
    "shortcut_cell": f"(?=[^Ŀŀ]{{1,100}}$)(?:{_WORD}(?:,? {_WORD})?|{_SHORT_WORD}|{_WORD_IN_ANOTHER_SCRIPT})",
    "plain_cell": f"{_WORD}(?: {_WORD}){{0,3}}|{_WORD}(?: {_WORD})?, {_WORD}(?: {_WORD})?",
}
