-- One normalisation for every script. Plain ASCII, the usual case, takes the first branch of each macro.

CREATE OR REPLACE MACRO _na_even_forms(_na_text) AS
    CASE WHEN regexp_matches(_na_text, '[{{compatibility_forms}}]')
         THEN translate(_na_text, '{{compatibility_forms}}', '{{compatibility_letters}}')
         ELSE _na_text END;

-- Upper case has one I for i and ı, SS for ß and one sigma, so evening out case has to merge those too.
CREATE OR REPLACE MACRO _na_even_case(_na_text) AS
    regexp_replace(
        replace(replace(replace(replace(lower(_na_text), 'ı', 'i'), 'i' || chr(775), 'i'), 'ß', 'ss'), 'ς', 'σ'),
        'σ($|[^a-zà-ʯ\x{0370}-\x{052F}\x{1E00}-\x{1FFF}])', 'ς\1', 'g');

CREATE OR REPLACE MACRO _na_even_punctuation(_na_text) AS
    trim(regexp_replace(regexp_replace(regexp_replace(
        regexp_replace(_na_text, '[\pZ\p{Cc}・·]+', ' ', 'g'),
        ' ?[\p{Pd}−] ?', '-', 'g'),
        '[‘’ʼʻ`´′]', '''', 'g'),
        '[“”„«»]', '"', 'g'));

CREATE OR REPLACE MACRO _na_even_letters(_na_text) AS
    nfc_normalize(regexp_replace(_na_even_forms(_na_text), '[\p{Cf}ـ\x{FE00}-\x{FE0F}\x{E0100}-\x{E01EF}]', '', 'g'));

CREATE OR REPLACE MACRO _na_even_text(_na_text) AS
    CASE WHEN regexp_full_match(_na_text, '[!-,.-_a-~]+(?:[ -][!-,.-_a-~]+)*') THEN lower(_na_text)
         ELSE _na_even_punctuation(_na_even_case(_na_even_letters(_na_text))) END;

CREATE OR REPLACE MACRO name_key(text) AS _na_even_text(text);

CREATE OR REPLACE MACRO _na_plain_letters(_na_key) AS
    replace(replace(replace(
        translate(strip_accents(_na_key), 'یىکةۀ{{barred_letters}}', 'ييكهه{{unbarred_letters}}'),
        'æ', 'ae'), 'œ', 'oe'), 'þ', 'th');

-- Marks are accents in Latin, Greek, Hebrew and Arabic. In other scripts they make different names: the
-- ranges are Thaana and N'Ko, the scripts from India to Mongolia, and those of East Asia.
CREATE OR REPLACE MACRO _na_without_accents(_na_key) AS
    CASE WHEN strlen(_na_key) = length(_na_key) THEN _na_key
         WHEN regexp_matches(_na_key, '[\p{Cyrillic}\p{Katakana}]')
             THEN translate(_na_key, 'ё{{katakana}}' || chr(769), 'е{{hiragana}}')
         WHEN regexp_matches(_na_key, '[\x{0780}-\x{07FF}\x{0900}-\x{1CFF}\x{2E80}-\x{FAFF}]') THEN _na_key
         ELSE _na_plain_letters(_na_key)
    END;

CREATE OR REPLACE MACRO _na_joined(_na_key) AS replace(replace(replace(replace(_na_key, ' ', ''), '-', ''), '''', ''), '.', '');

CREATE OR REPLACE MACRO folded_key(key) AS _na_joined(_na_without_accents(key));

CREATE OR REPLACE MACRO _na_country_key(_na_text) AS
    CASE WHEN strlen(_na_text) = 2 THEN nullif(lower(trim(_na_text)), '')
         ELSE nullif(regexp_replace(lower(strip_accents(replace(_na_text, '&', 'and'))),
                                    '^\s*the |[\pZ\pP\pC]', '', 'g'), '')
    END;

-- Unlike hash(), MD5 is the same in every DuckDB version. md5_number_lower gives this too, but goes through text.
CREATE OR REPLACE MACRO _na_hash(_na_text) AS (md5_number(_na_text) >> 64)::UBIGINT;

-- Threads add floats in any order, and one last digit changed is enough to train a different net. Decimals add exactly.
CREATE OR REPLACE MACRO _na_exact(_na_number) AS _na_number::DECIMAL(18, 8);
CREATE OR REPLACE MACRO _na_sum(_na_number) AS sum(_na_exact(_na_number))::DOUBLE;

CREATE OR REPLACE MACRO _na_logit(_na_share) AS ln((_na_share + 1e-4) / (1 + 1e-4 - _na_share));
CREATE OR REPLACE MACRO _na_logistic(_na_log_odds) AS 1 / (1 + exp(-_na_log_odds));
-- A score is never quite 0 or 1.
CREATE OR REPLACE MACRO _na_score_of(_na_log_odds) AS round(0.0001 + 0.9998 * _na_logistic(_na_log_odds), 4);
CREATE OR REPLACE MACRO _na_within(_na_number, _na_limit) AS least(greatest(_na_number, -_na_limit), _na_limit);

-- One syllable of romanised Chinese, Korean or Vietnamese.
CREATE OR REPLACE MACRO _na_is_syllable(_na_key) AS
    regexp_full_match(_na_key, '(?:[zcs]h|ts|tz|sz|hs|kk|[bpmfdtnlgkhjqxrzcs])?[wy]?[aeiou]{1,3}(?:ng|[nmklpthrw])?'
        -- Korean also has customary spellings: Seob, Sug, Ick, Whan, Park.
        || '|(?:ch|[hjsy])?y?(?:eo|u)[bg]|[sj]?ick|wh[aeiou]{1,2}(?:ng?)?|park');
