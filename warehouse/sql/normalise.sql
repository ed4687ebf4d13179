-- One normalisation for every script. Plain ASCII, the usual case, takes the first branch of each macro.

CREATE MACRO _na_even_forms(_na_text) AS
    CASE WHEN regexp_matches(_na_text, '[{{compatibility_forms}}]')
         THEN translate(_na_text, '{{compatibility_forms}}', '{{compatibility_letters}}')
         ELSE _na_text END;

-- Upper case has one I for i and ı, SS for ß and one sigma, so evening out case has to merge those too.
CREATE MACRO _na_even_case(_na_text) AS
    regexp_replace(
        replace(replace(replace(replace(lower(_na_text), 'ı', 'i'), 'i' || chr(775), 'i'), 'ß', 'ss'), 'ς', 'σ'),
        'σ($|[^a-zà-ʯ\x{0370}-\x{052F}\x{1E00}-\x{1FFF}])', 'ς\1', 'g');

CREATE MACRO _na_even_punctuation(_na_text) AS
    trim(regexp_replace(regexp_replace(regexp_replace(
        regexp_replace(_na_text, '[\pZ\p{Cc}・·]+', ' ', 'g'),
        ' ?[\p{Pd}−] ?', '-', 'g'),
        '[‘’ʼʻ`´′]', '''', 'g'),
        '[“”„«»]', '"', 'g'));

CREATE MACRO _na_even_text(_na_text) AS
    CASE WHEN regexp_full_match(_na_text, '[!-,.-_a-~]+(?:[ -][!-,.-_a-~]+)*') THEN lower(_na_text)
         ELSE _na_even_punctuation(_na_even_case(nfc_normalize(
             regexp_replace(_na_even_forms(_na_text), '[\p{Cf}ـ\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]', '', 'g'))))
    END;

CREATE MACRO name_key(text) AS _na_even_text(text);

-- Marks are accents in Latin, Greek, Hebrew and Arabic. In other scripts they make different names: the
-- ranges are Thaana and N'Ko, the scripts from India to Mongolia, and those of East Asia.
CREATE MACRO _na_without_accents(_na_key) AS
    CASE WHEN strlen(_na_key) = length(_na_key) THEN _na_key
         WHEN regexp_matches(_na_key, '[\p{Cyrillic}\p{Katakana}]')
             THEN translate(_na_key, 'ё{{katakana}}' || chr(769), 'е{{hiragana}}')
         WHEN regexp_matches(_na_key, '[\x{0780}-\x{07FF}\x{0900}-\x{1CFF}\x{2E80}-\x{FAFF}]') THEN _na_key
         ELSE replace(replace(replace(
             translate(strip_accents(_na_key), 'یىکةۀ{{barred_letters}}', 'ييكهه{{unbarred_letters}}'),
             'æ', 'ae'), 'œ', 'oe'), 'þ', 'th')
    END;

CREATE MACRO _na_joined(_na_key) AS replace(replace(replace(replace(_na_key, ' ', ''), '-', ''), '''', ''), '.', '');

CREATE MACRO folded_key(key) AS _na_joined(_na_without_accents(key));

-- What the character models read: no accents, and words apart, except where syllables are spaced at will.
CREATE MACRO _na_spelling(_na_key, _na_joins_syllables) AS
    trim(regexp_replace(replace(_na_without_accents(_na_key), '''', ''), '[ .-]+',
                        CASE WHEN _na_joins_syllables THEN '' ELSE ' ' END, 'g'));

-- From each position, the next 2 to 5 characters; 1 to 4 outside ASCII, where one can be a whole syllable. Near the end
-- the longer ones run out and repeat the shorter, which gives the ending the extra say that it deserves.
CREATE MACRO _na_grams(_na_marked) AS
    list_transform(range(4 * length(_na_marked) - 4), lambda _na_at: substr(
        _na_marked, (_na_at >> 2) + 1,
        (_na_at & 3) + CASE WHEN strlen(_na_marked) = length(_na_marked) THEN 2 ELSE 1 END));

-- A name's two ends have a second weight in each naming culture. The bare prefixes are the intercepts.
-- Pass a column, not an expression: the lambdas would work it out again for every piece.
CREATE MACRO _na_culture_features(_na_spelt, _na_culture) AS
    CASE WHEN _na_culture IS NOT NULL THEN list_transform(
        range(-least(length(_na_spelt), 6), least(length(_na_spelt), 6) + 1),
        lambda _na_size: _na_culture || CASE WHEN _na_size < 0 THEN ':' || right(_na_spelt, -_na_size) || '$'
                                             WHEN _na_size > 0 THEN ':^' || left(_na_spelt, _na_size) ELSE ':' END) END;

CREATE MACRO _na_world_features(_na_spelt) AS list_append(_na_grams('^' || _na_spelt || '$'), '');

CREATE MACRO _na_features(_na_spelt, _na_culture) AS
    list_concat(_na_world_features(_na_spelt), _na_culture_features(_na_spelt, _na_culture));

CREATE MACRO _na_country_key(_na_text) AS
    CASE WHEN strlen(_na_text) = 2 THEN nullif(lower(trim(_na_text)), '')
         ELSE nullif(regexp_replace(lower(strip_accents(replace(_na_text, '&', 'and'))),
                                    '^\s*the |[\pZ\pP\pC]', '', 'g'), '')
    END;

-- Unlike hash(), MD5 is the same in every DuckDB version. md5_number_lower gives this too, but goes through text.
CREATE MACRO _na_hash(_na_text) AS (md5_number(_na_text) >> 64)::UBIGINT;

-- Threads add floats in any order, and one last digit changed is enough to train a different net. Decimals add exactly.
CREATE MACRO _na_exact(_na_number) AS _na_number::DECIMAL(18, 8);
CREATE MACRO _na_sum(_na_number) AS sum(_na_exact(_na_number))::DOUBLE;

CREATE MACRO _na_logit(_na_share) AS ln((_na_share + 1e-4) / (1 + 1e-4 - _na_share));
CREATE MACRO _na_logistic(_na_log_odds) AS 1 / (1 + exp(-_na_log_odds));
