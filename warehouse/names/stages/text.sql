-- Tidying a cell's characters, before any word is looked up. Each macro takes text and gives text.
-- Character ranges stand in for Unicode classes, which every query would take far longer to compile.

-- Tags, and addresses beside a name. An e-mail address alone is read as a name if it has the form first.last.
CREATE MACRO _na_without_addresses(_na_text) AS
    regexp_replace(
        regexp_replace(_na_text, '^\W*(?:mailto:)?([A-Za-z-]{2,})[._]((?:[A-Za-z-]+[._])?[A-Za-z-]{2,})\d*@[^ ;,]+$',
            '\1_\2'),
        '<[^<>]*>|{{address}}', ' ', 'g');

-- Nicknames and ids in brackets or quotes, pronouns, and whatever follows c/o.
CREATE MACRO _na_without_asides(_na_text) AS
    regexp_replace(
        regexp_replace(_na_text, '(?i)\b(?:s?he|they) ?/ ?(?:he|him|she|the)\w*(?:/\w+)?|\bc/o\b.*', ' ', 'g'),
        '([^ \d(\[{"''])(?: ?(?:\([^)]*\)|\[[^\]]*\])| "[^"]*"| ''[^'' ]*''(?: |$))+', '\1 ', 'g');

-- The separators of airlines (DOE/JO MRS), passports (DOE<<JO), DICOM (Doe^Jo) and vCards (Doe;Jo;;;).
CREATE MACRO _na_with_one_comma(_na_text) AS
    regexp_replace(regexp_replace(regexp_replace(
        regexp_replace(_na_text, '^([^/]*[^/ ]{2})/([^/ ]{2}[^/]*?) ?(MRS?|MISS|MSTR| MS| (?i:mrs?|ms|miss))$',
            '\1, \3 \2'),
        '^([^/a-z]*[^/a-z ]{2})/([^/a-z ]{2}[^/a-z]*)$', '\1, \2'),
        '^(?:P<[A-Z<]{3})?([^^]*?)(?:<<|\^)', '\1, '),
        '^([^;,]*);([^;,]*);([^;,]*);([^; ]{0,5});([^;]{0,4})$', '\1, \4 \2 \3');

-- Signs that join people become "&". A slash stays only in S/O and the like.
CREATE MACRO _na_with_ampersands(_na_text) AS
    regexp_replace(regexp_replace(
        regexp_replace(_na_text, '(^| )/([^/]+)/( |$)|[;/&+ ]+$', ' \2 ', 'g'),
        '([^ /]{2}| ) ?/ ?([^ /]{2})', '\1 & \2', 'g'),
        '[;&+；、]', ' & ', 'g');

-- A dash, a bar or a new line after a whole name starts a remark, as a comma does.
CREATE MACRO _na_with_remark(_na_text) AS
    regexp_replace(translate(_na_text, '，،', ',,'), '^([^ ,]+ [^,\n]*?[^ ,\n])(?: +[-–—|@]+ | *\r?\n)', '\1, ');

-- A number is a footnote mark beside a whole name, but makes a user name of a lone word.
CREATE MACRO _na_without_numbers(_na_text) AS
    regexp_replace(regexp_replace(_na_text, '^[^ ,._]*\d[^ ]*$|\b\d+(?:st|nd|rd|th)\b', ''), '\d+', ' ', 'g');

-- A word starts with a letter, so `given_name` can never be a spreadsheet's formula.
CREATE MACRO _na_without_symbols(_na_text) AS
    regexp_replace(
        regexp_replace(' ' || _na_text || ' ', '(?i:m\.?ª|mᵃ)', 'Ma. ', 'g'),
        '[''/-]*[{{symbols}}][{{symbols}}''/.-]*', ' ', 'g');

-- One space between words, and after each comma. A dot ends its word, except inside Ph.D. or Dott.ssa.
CREATE MACRO _na_spaced(_na_text) AS
    regexp_replace(regexp_replace(
        regexp_replace(_na_text, '\.([A-ZÀ-ÞА-Я][^ ,.]+|[^ ,.-]{4,})( |,|$)', '. \1\2', 'g'),
        ' *,[ ,.''/-]*', ', ', 'g'),
        '^[ ,&]+|[ ,&]+$|( ) +|([^ .]{2}[aeiouy]|[aeiouy][^ .]{2}|[^ .][aeiouy][^ .])\.[ ,]*$', '\1\2', 'g');

CREATE MACRO _na_tidied(_na_text) AS
    _na_spaced(_na_without_symbols(_na_without_numbers(_na_with_ampersands(_na_with_one_comma(trim(
        _na_without_asides(_na_even_punctuation(_na_with_remark(
            _na_without_addresses(_na_even_letters(_na_text)))))))))));

-- Han and Hangul names have no space. A family name has one character; in Japan, or in a long name, mostly two.
CREATE MACRO _na_family_apart(_na_text, _na_in_japan) AS
    CASE WHEN _na_in_japan OR length(_na_text) > 3 OR regexp_matches(_na_text, '[{{kana}}]')
         THEN regexp_replace(_na_text, '^([{{han}}]々?[{{han}}]|[{{han}}])(.+)$', '\1 \2')
         ELSE left(_na_text, 1) || ' ' || substr(_na_text, 2) END;

-- The country that a script suggests where none is given. It guides the reading of the name, not the look-up.
CREATE MACRO _na_script_country(_na_text) AS
    CASE WHEN strlen(_na_text) = length(_na_text) THEN NULL
         WHEN regexp_matches(_na_text, '[가-힣]') THEN {{KR}}
         WHEN regexp_matches(_na_text, '[{{kana}}々]|^[{{han}}]{2} ?[{{han}}]{2,}$') THEN {{JP}}
         WHEN regexp_matches(_na_text, '[{{han}}]') THEN {{CN}}
         WHEN regexp_matches(_na_text, '[Ѐ-џ]') THEN {{RU}}
         WHEN regexp_matches(_na_text, '[\x{0900}-\x{0DFF}]') THEN {{IN}}
         WHEN regexp_matches(_na_text, '[Ά-ώ]') THEN {{GR}}
         WHEN regexp_matches(_na_text, '[\x{0621}-\x{064A}]') THEN {{SA}}
         WHEN regexp_matches(_na_text, '[\x{1EA0}-\x{1EF9}ơư]') THEN {{VN}} END;

-- A family name from a column of its own holds no remark, so it only loses its symbols.
CREATE MACRO _na_family_tidied(_na_text) AS trim(regexp_replace(_na_text, '[{{symbols}}/&]+', ' ', 'g'));

-- A long list cut down to its first and last few.
CREATE MACRO _na_ends(_na_list, _na_first, _na_last) AS
    CASE WHEN len(_na_list) > _na_first + _na_last THEN _na_list[:_na_first] || _na_list[-_na_last:] ELSE _na_list END;
