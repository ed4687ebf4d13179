-- The part of stage 1 that knows words: initials, titles, degrees, signs of sex, and the words of organisations.

-- In: row_id and a tidy `text`. Out: each word, and where it stands. Commas divide a text into parts.
CREATE MACRO _na_placed_words(_na_texts) AS TABLE
WITH _na_parts AS (
    SELECT row_id, is_split, has_number, culture_id, text <> upper(text) AND text <> lower(text) AS has_case,
        len(syllables) AS word_count, syllables[1] AS starts_with_syllable,
        list_bool_and(syllables) AS is_all_syllables,
        len(parts) AS part_count, contains(parts[1], ' ') AS starts_with_two_words,
        generate_subscripts(parts, 1) AS part, string_split(unnest(parts), ' ') AS words
    FROM (
        SELECT *, string_split(text, ', ') AS parts,
            [_na_is_syllable(_na_word) FOR _na_word IN string_split(replace(lower(text), ',', ''), ' ')] AS syllables
        FROM query_table(_na_texts) WHERE text <> '' AND reason IS NULL
    )
),
_na_typed AS (SELECT *, unnest(words) AS typed, generate_subscripts(words, 1) AS position FROM _na_parts)
SELECT * EXCLUDE (words), lower(replace(typed, '.', '')) AS word, typed LIKE '%.' AS is_dotted,
    len(words) - position AS words_after, words[position + 1] AS next_word,
    position = 1 OR words[position - 1] LIKE '%.' AS follows_a_stop,
    regexp_full_match(typed, '(?:[A-Z]\.?){1,3}') AND has_case OR regexp_full_match(typed, '(?:[A-Za-z]\.){2,3}')
        AS is_shaped_like_initials
FROM _na_typed;

-- In: `_na_placed_words`. Out: the listed roles that each word can play where it stands.
CREATE MACRO _na_word_roles(_na_placed) AS TABLE
WITH _na_listed AS (
    SELECT *, word_count > 2 AS is_long,
        -- MS, DR and M.D. may be anyone's initials.
        is_shaped_like_initials AND length(word) < 3 AS may_be_initials,
        -- Beyond a whole name and a comma, a word belongs to a job, an employer or a place.
        NOT is_split AND part > CASE WHEN starts_with_two_words THEN 1 ELSE 2 END AS is_in_remark
    FROM query_table(_na_placed) JOIN _na_roles USING (word)
)
SELECT row_id, part, position, role, weight, replacement, is_in_remark FROM _na_listed
WHERE CASE role
    WHEN 'title' THEN words_after > 1
        OR follows_a_stop AND NOT may_be_initials AND (words_after > 0 OR part > 1 OR word_count = 1)
    -- Dean Susan Smith, but not Dean Smith, Dean A. Smith or Dean van Dyke.
    WHEN 'title or name' THEN follows_a_stop
        AND (words_after > 1 AND length(next_word) > 3 OR words_after > 0 AND is_dotted)
    WHEN 'closing title' THEN words_after = 0 AND is_long AND NOT may_be_initials
    WHEN 'prefix' THEN position < 3 AND words_after > may_be_initials::INT
    WHEN 'abbreviation' THEN is_dotted AND NOT may_be_initials AND (words_after > 0 OR part > 1)
    WHEN 'degree' THEN (position > 2 OR is_in_remark) AND NOT is_shaped_like_initials
    -- The JR of "Smith JR" is initials, and so is that of "de Vries JR".
    WHEN 'suffix' THEN (position > 1 OR part > 1 AND words_after = 0) AND (is_long OR length(word) > 3)
        AND (word LIKE 'i%' OR NOT is_shaped_like_initials)
    -- Bin is a syllable too.
    WHEN 'link' THEN position > 1 AND words_after > 0 AND part = part_count
        AND NOT (starts_with_syllable AND _na_is_syllable(word))
    WHEN 'middle sign' THEN is_long AND words_after > 0
    WHEN 'closing sign' THEN position > 1 OR part < part_count
    WHEN 'particle' THEN is_long AND NOT is_all_syllables AND NOT is_dotted AND CASE
        WHEN words_after > 0 THEN position > 1 OR part = 1
        ELSE position > 1 AND (part_count > 1 OR position > 2) AND NOT is_shaped_like_initials END
    WHEN 'and' THEN (position > 1 OR part > 1) AND words_after > 0 AND NOT may_be_initials
    WHEN 'short and' THEN position = 2 AND part_count = 1 AND words_after > 0 AND has_case AND typed = word
    WHEN 'legal form' THEN (position > 1 OR part > 1) AND words_after < 3
    WHEN 'dotted legal form' THEN (position > 2 OR position > 1 AND NOT is_shaped_like_initials) AND words_after = 0
        AND is_dotted AND NOT regexp_full_match(typed, '(?:[A-Z]\.){2}')
    WHEN 'street' THEN has_number
    WHEN 'job' THEN is_in_remark
    WHEN 'dictionary word' THEN word_count > 1 OR NOT is_split
    WHEN 'short family name' THEN NOT contains(typed, '.')
    WHEN 'short given name' THEN NOT contains(typed, '.') AND (NOT has_case OR length(word) > 2)
    ELSE true END;

-- In: `_na_placed_words`. Out: the words up to any remark or link, each with its `kind` and what its roles say.
CREATE MACRO _na_judged_words(_na_placed) AS TABLE
WITH _na_played AS (
    SELECT row_id, part, position, list(role) AS roles, max(replacement) AS replacement,
        bool_or(is_in_remark
            AND role IN ('job', 'organisation', 'dictionary word', 'legal form', 'street', 'placeholder'))
            AS marks_remark,
        max(CASE WHEN role IN ('organisation', 'dictionary word', 'legal form', 'dotted legal form') THEN weight END)
            AS organisation_weight,
        sum(CASE WHEN role IN ('title', 'closing title') THEN {{title}} * weight
                 WHEN role IN ('prefix', 'link', 'middle sign', 'closing sign') OR role = 'suffix' AND part = 1
                     THEN weight END) AS sex_odds
    FROM _na_word_roles(_na_placed) GROUP BY row_id, part, position
),
_na_kinds AS (
    SELECT *, CASE
        WHEN list_contains(roles, 'link') THEN 'link'
        WHEN list_has_any(roles, ['and', 'short and']) THEN 'and'
        WHEN list_has_any(roles, ['title', 'title or name']) THEN 'title'
        WHEN list_contains(roles, 'particle') THEN 'particle'
        WHEN replacement = '' THEN 'dropped'
        -- An abbreviation that no list has: the habil. of "Dr. habil. Ute Klein".
        WHEN has_case AND is_dotted AND typed = lower(typed) AND length(word) > 2 AND words_after > 0 THEN 'dropped'
        WHEN replacement IS NOT NULL OR list_has_any(roles, ['short family name', 'short given name']) THEN 'name'
        -- A vowel is a whole syllable in Korean: Su A.
        WHEN culture_id = {{KR}} AND word IN ('a', 'i', 'u') AND NOT is_dotted AND starts_with_syllable
            AND word_count > 2 THEN 'name'
        WHEN is_shaped_like_initials OR regexp_full_match(typed, '.{1,4}\.|.*[.-].*\.')
            OR regexp_full_match(word, '{{initials}}')
            OR NOT has_case AND regexp_full_match(word, '[a-z]{2}') THEN 'initials'
        ELSE 'name' END AS kind
    FROM query_table(_na_placed) LEFT JOIN _na_played USING (row_id, part, position)
)
SELECT *, row_number() OVER _na_cell AS place,
    lag(CASE WHEN kind = 'particle' AND words_after > 0 THEN typed END) OVER _na_cell AS particle
FROM _na_kinds
WINDOW _na_cell AS (PARTITION BY row_id ORDER BY part, position)
QUALIFY bool_or(kind = 'link') OVER (_na_cell ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) IS NOT TRUE
    AND (part >= min(CASE WHEN marks_remark THEN part END)
         OVER (_na_cell ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)) IS NOT TRUE;

-- In: row_id and a tidy `text`. Out: the names on each side of its comma, and what the other words say.
CREATE MACRO _na_name_words(_na_texts) AS TABLE
WITH _na_placed AS MATERIALIZED (FROM _na_placed_words(_na_texts)),
_na_summed AS (
    SELECT row_id, any_value(starts_with_two_words) AS starts_with_two_words, sum(sex_odds)::FLOAT AS sex_odds,
        -- A particle stays with the name that follows it.
        list_sort(list({'place': place, 'part': part,
            'name': concat_ws(' ', particle, coalesce(replacement, rtrim(typed, '.')))})
            FILTER (kind = 'name')) AS names,
        min(CASE WHEN kind = 'initials' THEN place END) AS first_initials_place,
        max(CASE WHEN kind = 'initials' THEN place END) AS last_initials_place,
        min(CASE WHEN kind = 'initials' THEN part END) AS first_initials_part,
        max(CASE WHEN kind = 'initials' THEN part END) AS last_initials_part,
        bool_or(kind = 'initials' AND length(word) > 1 AND NOT is_dotted) AS has_run_of_initials,
        -- The LI of "Zhang LI", which is a name unless the column says otherwise.
        bool_or(kind = 'name' AND (is_shaped_like_initials OR length(word) < 3 AND NOT has_case) AND words_after = 0
            AND part = part_count AND (position > 1) = (part = 1) AND word <> upper(word)) AS may_end_in_initials,
        bool_or(kind = 'title' AND NOT list_contains(roles, 'prefix')) AS has_title, bool_or(kind = 'and') AS has_and,
        bool_or(list_contains(roles, 'street')) AS has_street,
        bool_or(list_contains(roles, 'placeholder')) AS has_placeholder,
        sum(CASE WHEN kind NOT IN ('title', 'dropped', 'particle') OR list_contains(roles, 'legal form')
            THEN organisation_weight END) AS organisation_weight
    FROM _na_judged_words('_na_placed') GROUP BY row_id
)
SELECT row_id, sex_odds, has_title, may_end_in_initials, organisation_weight > 0 AS may_be_organisation,
    names[1].part AS first_named_part,
    [_na_name.name FOR _na_name IN names IF _na_name.part = names[1].part] AS before_comma,
    [_na_name.name FOR _na_name IN names IF _na_name.part > names[1].part] AS after_comma,
    CASE WHEN first_initials_part < last_initials_part AND names[1].part < names[-1].part THEN 'in both parts'
         WHEN last_initials_part > names[-1].part OR last_initials_place > names[-1].place AND has_run_of_initials
             THEN 'cited'
         WHEN last_initials_place > names[-1].place THEN 'last'
         WHEN first_initials_place < names[1].place THEN 'first'
         WHEN first_initials_place IS NOT NULL THEN 'middle' END AS initials,
    CASE WHEN has_placeholder THEN 'placeholder' WHEN has_street THEN 'address'
         WHEN organisation_weight >= {{organisation}} THEN 'organisation'
         WHEN has_and OR NOT starts_with_two_words AND names[-1].part > 2 AND len(names) > 2
             AND list_contains([_na_name.part FOR _na_name IN names], 2) THEN 'several people'
         WHEN names IS NULL THEN 'only initials or titles' END AS reason
FROM _na_summed;
