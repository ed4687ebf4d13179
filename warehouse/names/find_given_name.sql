-- Finding the given name in a cell. Aliases are prefixed, since a macro shares its scope with the caller's query.

-- split_part would build a list of all the words first.
CREATE MACRO _na_first_word(_na_words) AS left(_na_words, instr(_na_words || ' ', ' ') - 1);

-- "Family, Given" turned into "Given, Family", without "Jr." or the degrees that may follow a whole name.
CREATE MACRO _na_turned_round(_na_parts) AS
    coalesce(list_filter(_na_parts, lambda _na_part, _na_at: _na_at > 1 AND NOT list_bool_and(list_transform(
        string_split(replace(trim(_na_part), '.', ''), ' '),
        lambda _na_word: contains('  {{suffixes}} ', ' ' || _na_word || ' ')
            OR (_na_at > 2 OR contains(trim(_na_parts[1]), ' '))
                AND contains(' {{credentials}} ', ' ' || _na_word || ' ')
    )))[1] || ',' || regexp_extract(_na_parts[1], '(\S*) ?$', 1), _na_parts[1]);

-- Nicknames, and the faculties of a degree ("Dr. med."), which can be spelt like names.
CREATE MACRO _na_without_asides(_na_key) AS
    regexp_replace(regexp_replace(_na_key, '\b(dr|prof|dipl)\.(?:[ -]?[a-z]*[aeiou][a-z]*\.)+', '\1 ', 'g'),
        '(\S) ?(?:\([^)]*\)|\[[^\]]*\]| "[^"]*"| ''[^'' ]*''(?: |$))', '\1 ', 'g');

-- Han and Hangul names have no space. A family name has one character; in Japan, or in a long name, mostly two.
CREATE MACRO _na_family_apart(_na_key, _na_is_japanese) AS
    CASE WHEN _na_is_japanese OR length(_na_key) > 3
         THEN regexp_replace(_na_key, '^([{{han}}]々?[{{han}}]|[{{han}}])(.+)$', '\1 \2')
         WHEN length(_na_key) = 3 OR contains('{{han_families}}', left(_na_key, 1))
         THEN regexp_replace(_na_key, '^([{{han}}])(.+)$', '\1 \2')
         ELSE _na_key END;

-- The country that a script suggests where none is given. It guides the reading of the name, not the look-up.
CREATE MACRO _na_script_country(_na_key) AS
    CASE WHEN strlen(_na_key) = length(_na_key) THEN NULL
         WHEN regexp_matches(_na_key, '[가-힣]') THEN {{KR}}
         WHEN regexp_matches(_na_key, '[{{kana}}々]|^[{{han}}]{2} ?[{{han}}]{2,}$') THEN {{JP}}
         WHEN regexp_matches(_na_key, '[{{han}}]') THEN {{CN}}
         WHEN regexp_matches(_na_key, '[а-џ]') THEN {{RU}}
         WHEN regexp_matches(_na_key, '[\x{0900}-\x{0DFF}]') THEN {{IN}}
         WHEN regexp_matches(_na_key, '[ά-ώ]') THEN {{GR}}
         WHEN regexp_matches(_na_key, '[\x{0621}-\x{064A}]') THEN {{SA}}
         WHEN regexp_matches(_na_key, '[\x{1EA0}-\x{1EF9}ơư]') THEN {{VN}} END;

-- Chinese and Korean family names have one syllable, and most given names two.
CREATE MACRO _na_has_syllables(_na_word) AS regexp_matches(_na_word, '[aeiou][^aeiou]+[aeiou]|-');

CREATE MACRO _na_sounds_east_asian(_na_word) AS
    regexp_full_match(_na_word, '(?:(?:[zcs]h|ts|hs|[bpmfdtnlgkhjqxrzcs])?[wy]?[aeiou]{1,3}(?:ng|[nmkl])?-?){1,2}');

-- In a script that few known names are written in, the Latin spelling says more. Hindi drops a final "a".
CREATE MACRO _na_romanised(_na_word) AS
    regexp_replace(array_to_string(list_transform(
        string_split(regexp_replace(_na_word, '([क-हਕ-ਹક-હ])$', '\1्'), ''),
        lambda _na_letter: substr('    {{scarce_spellings}}', 4 * instr('{{scarce_letters}}', _na_letter) + 1, 4)), ''),
        'a *<|[ <]', '', 'g');
