-- Stage 1: what does each cell hold? Only one person's name goes on; anything else gets a `reason`.

CREATE TYPE _na_form AS ENUM ('words', 'comma', 'columns', 'han', 'cyrillic');

-- In: `_na_joined_rows`. Out: each one's tidy `text`, and the reasons that its characters alone give.
CREATE MACRO _na_tidy_cells(_na_rows) AS TABLE
WITH _na_own AS (
    SELECT *, left(CASE WHEN family IS NULL THEN coalesce(cell, '') ELSE substr(cell, length(family) + 3) END,
                   {{most_characters}}) AS own
    FROM query_table(_na_rows)
),
_na_tidy AS (SELECT *, CASE WHEN looks_plain THEN own ELSE _na_tidied(own) END AS tidied FROM _na_own),
_na_scripts AS (SELECT *, regexp_full_match(tidied, '[{{han}}][{{han}}{{kana}} ]+') AS is_han FROM _na_tidy)
SELECT row_id, is_split, family IS NOT NULL AS has_family, regexp_matches(own, '\d') AS has_number,
    regexp_full_match(own, '[^ ]+@[^ ]+') AS is_mailbox,
    coalesce(country_id, _na_script_country(tidied), 0)::UTINYINT AS culture_id,
    CASE WHEN is_split THEN 'columns' WHEN is_han THEN 'han' WHEN regexp_matches(tidied, '^[Ѐ-џ]') THEN 'cyrillic'
         ELSE 'words' END AS form,
    CASE WHEN is_han THEN replace(tidied, ' ', '') ELSE tidied END AS whole,
    CASE WHEN family IS NOT NULL
         THEN concat(nullif(_na_family_tidied(left(family, {{most_characters}})), '') || ', ', tidied)
         WHEN is_han AND NOT is_split AND NOT contains(tidied, ' ') THEN _na_family_apart(tidied, country_id = {{JP}})
         ELSE tidied END AS text,
    CASE WHEN regexp_matches(own, '{{damaged}}') THEN 'damaged text'
         WHEN lower(trim(own, ' []()*:')) IN (SELECT placeholder FROM _na_placeholders)
             OR regexp_matches(own, '{{summary_row}}') THEN 'placeholder'
         WHEN regexp_matches(tidied, '{{han_organisation}}') THEN 'organisation'
         WHEN tidied <> '' THEN NULL
         WHEN family IS NOT NULL THEN 'only a family name'
         WHEN regexp_matches(own, '{{address}}') THEN 'address'
         WHEN regexp_matches(own, '{{visible}}') THEN 'digits or symbols'
         ELSE 'blank' END AS reason
FROM _na_scripts;

-- In: `_na_joined_rows`. Out: the `words` of each one's name, at most four, and what the rest of the cell said.
CREATE MACRO _na_cleaned_cells(_na_rows) AS TABLE
WITH _na_texts AS MATERIALIZED (FROM _na_tidy_cells(_na_rows))
SELECT row_id, culture_id, whole, sex_odds, has_title, initials, may_end_in_initials,
    CASE WHEN is_mailbox THEN 'address' WHEN may_be_organisation THEN 'organisation' END AS suspected,
    CASE WHEN len(after_comma) > 0 AND NOT is_split THEN 'comma' ELSE form END AS form,
    coalesce(_na_texts.reason, _na_named.reason,
        CASE WHEN has_family AND len(after_comma) = 0 AND first_named_part = 1 AND contains(text, ',')
             THEN 'only a family name' END) AS reason,
    CASE WHEN len(after_comma) > 0 THEN least(len(before_comma), 2) ELSE 0 END::TINYINT AS before_comma,
    CASE WHEN len(after_comma) = 0 THEN _na_ends(before_comma, 2, 2)
         WHEN len(before_comma) = 1 THEN before_comma || _na_ends(after_comma, 2, 1)
         ELSE _na_ends(before_comma, 1, 1) || after_comma[:2] END AS words
FROM _na_texts LEFT JOIN _na_name_words('_na_texts') AS _na_named USING (row_id);

-- In: as `_na_input_rows`. Out: a row for each, numbered from 1. Most are a few plain words, and need no cleaning.
--
-- form           how the name is written: as words, with a comma, in columns, in Han or in Cyrillic
-- before_comma   how many of word_1 to word_4 stand before it, or come from the column `family`
-- suspected      the reason that applies unless the given name turns out to be a clear one
-- sex_odds       the log odds of male from titles and signs such as binti
-- culture_id     the country whose customs apply: the row's, or else its script's, or else 0
CREATE MACRO _na_cells(_na_relation) AS TABLE
WITH _na_numbered AS MATERIALIZED (SELECT row_number() OVER () AS row_id, * FROM _na_input_rows(_na_relation)),
_na_rows AS MATERIALIZED (
    SELECT *, strlen(cell) < {{most_characters}} AND regexp_full_match(cell, '{{plain_cell}}') AS looks_plain
    FROM _na_joined_rows('_na_numbered')
),
_na_with_listed_word AS (
    SELECT row_id
    FROM (SELECT row_id, unnest(string_split(replace(lower(cell), ',', ''), ' ')) AS word FROM _na_rows
        WHERE looks_plain)
    JOIN (SELECT DISTINCT word FROM _na_roles WHERE needs_cleaning) AS _na_listed USING (word)
),
_na_not_plain AS (FROM _na_rows WHERE looks_plain IS NOT TRUE OR row_id IN (FROM _na_with_listed_word)),
_na_either AS (
    SELECT _na_rows.*, _na_cleaned.* EXCLUDE (row_id, words), instr(cell, ',') AS comma,
        coalesce(words, string_split(replace(cell, ',', ''), ' ')) AS words
    FROM _na_rows LEFT JOIN _na_cleaned_cells('_na_not_plain') AS _na_cleaned USING (row_id)
)
SELECT row_id, reason, words[1] AS word_1, words[2] AS word_2, words[3] AS word_3, words[4] AS word_4,
    coalesce(whole, cell) AS whole,
    coalesce(before_comma, CASE WHEN comma = 0 THEN 0 WHEN instr(cell, ' ') > comma THEN 1 ELSE 2 END::TINYINT)
        AS before_comma,
    coalesce(form::_na_form, CASE WHEN is_split THEN 'columns'::_na_form WHEN comma > 0 THEN 'comma'::_na_form
                                  ELSE 'words'::_na_form END) AS form,
    initials::ENUM('first', 'middle', 'last', 'cited', 'in both parts') AS initials,
    suspected::ENUM('address', 'organisation') AS suspected,
    has_title IS TRUE AS has_title, may_end_in_initials IS TRUE AS may_end_in_initials,
    coalesce({{title}} * _na_titles.weight, sex_odds, 0)::FLOAT AS sex_odds,
    country_id, coalesce(culture_id, country_id, 0::UTINYINT) AS culture_id, is_unknown IS TRUE AS has_unknown_country,
    TRY_CAST(regexp_extract(birth_year, '(?:^|\D)((?:1\d|20)\d\d)(?:\D|$|\d{4}$)', 1) AS SMALLINT) AS born,
    (trim(birth_year) <> '') IS TRUE AS has_birth_year,
    CASE WHEN name_order IS NOT NULL THEN CASE lower(trim(name_order))
        WHEN '' THEN NULL WHEN 'auto' THEN NULL WHEN 'given-first' THEN false WHEN 'family-first' THEN true
        ELSE error('name_order must be auto, given-first or family-first') END END AS family_first_by_hand
FROM _na_either
LEFT JOIN (SELECT word, weight FROM _na_roles WHERE role = 'title' AND weight <> 0) AS _na_titles
    -- A form of address alone, or before Dr. or Prof.: a book's title may begin with Lady too.
    ON _na_titles.word = regexp_replace(lower(title), '^ +|\.|(?: +(?:dr|prof)\.?)* *$', '', 'g');
