-- Splitting a cell that lists several people, as bibliographies write them. Semicolons, bars and "and" stand between
-- people. A comma stands either between two, or inside one name.

-- Without brackets, "et al." and runs of footnote numbers. Until the end, control characters stand in for the marks
-- that don't separate: those of an HTML entity, the "and" of a BibTeX name in braces, the comma before a Jr.
CREATE OR REPLACE MACRO _na_bare_list(_na_text) AS _na_text
    .regexp_replace('\([^()]*\)|\[[^\[\]]*\]', '', 'g')
    .regexp_replace('(?i)[ ,;]+(?:et\.? ?al|and others)\.?[\s;]*$|\.\.\.|…', ';', 'g')
    .regexp_replace('(\d)(?:,\d+)+', '\1', 'g')
    .replace('&amp;', '&')
    .regexp_replace('&(#?\w+);', chr(1) || '\1' || chr(2), 'g')
    .regexp_replace('(\{[^{}]*) (and|&) ([^{}]*\})', '\1' || chr(3) || '\2' || chr(3) || '\3', 'g')
    .regexp_replace(',?\s+(Jr|Sr|II|III|Ph\.?D|M\.D)\.?\s*([,;|]|$)', chr(3) || '\1\2', 'g');

-- In "Centers for Disease Control and Prevention", the last word is not a person. A comma ends a person after
-- "Whitaker JA" and after a whole Chinese or Korean name.
CREATE OR REPLACE MACRO _na_list_parts(_na_text) AS _na_text
    .regexp_replace('\s(and|&) ([A-Za-z]+\.?\s*(?:;|$))', chr(3) || '\1' || chr(3) || '\2', 'g')
    .regexp_replace('([a-zß-ɏ] (?:[A-ZÀ-Þ][.-]*){1,3}|[\x{3400}-\x{9FFF}가-힣]{2})[,，]', '\1;', 'g')
    .regexp_replace('[;|；、]|\s(?:and|AND|und|&)\s', chr(4), 'g')
    .regexp_replace('\s+', ' ', 'g')
    .string_split(chr(4));

-- A piece of one word, or of initials, is half of "Family, Given". Any other piece is a person.
CREATE OR REPLACE MACRO _na_between_commas(_na_part) AS regexp_extract_all(
    _na_part, ' ?[^ ,]+ ?,[^,]+|[^,]+, ?(?:[^ ,]+(?: [A-ZÀ-Þ][.-]*)*|(?:[A-ZÀ-Þ][. -]*){1,4}) ?(?:,|$)|[^,]+');

-- The relation has the columns `_na_row` and `name`. A cell without a person keeps its row.
CREATE OR REPLACE MACRO _na_split(_na_relation) AS TABLE
WITH _na_lists AS MATERIALIZED (
    -- BibTeX breaks its lines anywhere. In other lists a line is a person.
    SELECT _na_row, _na_bare_list(CASE WHEN regexp_matches(cell, '\sand\s') THEN cell
        ELSE replace(cell, chr(10), ';') END) AS list
    FROM (SELECT _na_row, coalesce(name::VARCHAR, '') AS cell FROM query_table(_na_relation))
),
_na_parts AS (
    SELECT _na_row, has_semicolons, part_number, trim(part, ' ,') AS text, _na_between_commas(text) AS pieces
    FROM (
        SELECT _na_row, has_semicolons, unnest(parts) AS part, generate_subscripts(parts, 1) AS part_number
        FROM (SELECT _na_row, regexp_matches(list, '[;|].') AS has_semicolons, _na_list_parts(list) AS parts
            FROM _na_lists)
    )
),
-- "García López, María José" is one person and "Peter Whitaker, Megan Halloran" two: only the words can tell.
_na_pairs AS MATERIALIZED (
    SELECT * FROM _na_parts
    WHERE len(pieces) = 2 AND len(string_split(text, ',')) = 2 AND NOT regexp_matches(text, '^[A-Z]\.')
),
_na_single_people AS (
    SELECT _na_row, part_number, true AS is_one_person
    FROM (
        SELECT _na_row, part_number, has_semicolons, side,
            unnest(regexp_extract_all(_na_without_accents(name_key(piece)), '[^ .]{2,}')) AS piece_word
        FROM (SELECT *, unnest(pieces) AS piece, unnest(['before', 'after']) AS side FROM _na_pairs)
    ) LEFT JOIN _na_words ON word_hash = _na_hash(piece_word)
    GROUP BY _na_row, part_number, has_semicolons
    HAVING has_semicolons OR coalesce(max(coalesce(family_odds, 0)) FILTER (side = 'after')
                                    < min(coalesce(family_odds, 0)) FILTER (side = 'before'), true)
),
_na_persons AS (
    SELECT _na_row, part_number, generate_subscripts(people, 1) AS piece_number,
        trim(translate(unnest(people), chr(1) || chr(2) || chr(3), '&; '), ' ,') AS person
    FROM (
        SELECT _na_row, part_number, CASE WHEN is_one_person THEN [text] ELSE pieces END AS people
        FROM _na_parts LEFT JOIN _na_single_people USING (_na_row, part_number)
    )
)
SELECT _na_row, person,
    CASE WHEN person IS NOT NULL THEN row_number() OVER (PARTITION BY _na_row ORDER BY part_number, piece_number)
        END AS person_position,
    count(person) OVER (PARTITION BY _na_row) AS person_count
FROM _na_lists LEFT JOIN (FROM _na_persons WHERE trim(person, '. ') <> '') USING (_na_row);

CREATE OR REPLACE MACRO _na_split_rows(_na_relation) AS TABLE
WITH _na_numbered AS MATERIALIZED (SELECT *, row_number() OVER () AS _na_row FROM query_table(_na_relation))
SELECT _na_numbered.* EXCLUDE (_na_row), _na_people.* EXCLUDE (_na_row)
FROM _na_numbered JOIN _na_split('_na_numbered') AS _na_people USING (_na_row)
ORDER BY _na_numbered._na_row, _na_people.person_position;

CREATE OR REPLACE MACRO split_people_of(_na_relation) AS TABLE FROM _na_split_rows(_na_relation);

CREATE TEMP VIEW nameatlas_input AS SELECT NULL::VARCHAR AS name;
CREATE OR REPLACE VIEW split_people AS FROM _na_split_rows('nameatlas_input');
DROP VIEW nameatlas_input;
