-- Stage 2: what is known of each word. The costly work is done here, once, however many cells hold the word.

-- The same rows, which DuckDB now expects to be few. Its own guess can be a million times too high, and it would then
-- build its hash tables on the release's large tables, not on these rows.
CREATE MACRO _na_planned_as_small(_na_relation) AS TABLE
SELECT unnest(_na_all, max_depth := 2) FROM (SELECT list(_na_row) AS _na_all FROM query_table(_na_relation) AS _na_row);

-- In: `word` as it is typed, has_particle, its `key` and that key `folded`. Out: a row for each.
--
-- family_odds   the log odds that it is a family name, not a given one
-- middle_odds   the log odds of male that it adds, where it follows the given name
-- home_id       the country that it suggests as a family name, with `home_share` for how surely
-- ending_id     its ending, if that is gendered in some country
CREATE MACRO _na_keyed_word_facts(_na_keyed_words) AS TABLE
WITH _na_known AS (
    SELECT _na_keyed.*, middle_odds, home_id, home_share, right(_na_keyed.word, 3) AS last_letters,
        regexp_extract(key, '..([oe]vna|[оеії]вна|ична|[ое]вич|льич)$', 1) AS patronymic,
        coalesce(family_odds, CASE WHEN contains(key, '-') THEN {{unknown_hyphenated_word}} ELSE {{unknown_word}} END)
            AS own_odds
    FROM query_table(_na_keyed_words) AS _na_keyed LEFT JOIN _na_words ON word_hash = _na_hash(folded)
)
SELECT word, patronymic <> '' AS is_patronymic, _na_is_syllable(key) AS is_syllable,
    last_letters = upper(last_letters) AND last_letters <> lower(last_letters) AS is_capitals,
    CASE WHEN patronymic <> '' THEN {{patronymic}} WHEN has_particle THEN greatest(own_odds, 0) + {{after_particle}}
         WHEN own_odds <= {{unknown_word}} AND regexp_matches(key, '....(?:ben|bahen|bhai)$')
             THEN least(own_odds, {{with_honorific}})
         ELSE own_odds END::FLOAT AS family_odds,
    CASE WHEN patronymic = '' THEN coalesce(middle_odds, 0) WHEN patronymic LIKE '%ч' THEN {{son_of}}
         ELSE {{daughter_of}} END::FLOAT AS middle_odds,
    CASE WHEN own_odds > {{telling_home}} THEN home_id END AS home_id, home_share,
    own_odds > {{telling_home}} AND home_id IN ({{CN}}, {{TW}}, {{HK}}, {{KR}}, {{VN}}) AS is_eastern,
    list_position(string_split('{{endings}}', '|'), regexp_extract(substr(key, 3), '(?:{{endings}})$'))::UTINYINT
        AS ending_id
FROM _na_known;

-- In: `_na_cells`. Out: the facts of each different word.
CREATE MACRO _na_word_facts(_na_cell_rows) AS TABLE
WITH _na_different_words AS (
    FROM (SELECT DISTINCT unnest([word_1, word_2, word_3, word_4]) AS word FROM query_table(_na_cell_rows))
    WHERE word IS NOT NULL
),
_na_with_keys AS (
    SELECT *, folded_key(key) AS folded
    FROM (SELECT word, contains(word, ' ') AS has_particle, name_key(split_part(word, ' ', -1)) AS key
        FROM _na_planned_as_small('_na_different_words'))
)
FROM _na_keyed_word_facts('_na_with_keys');

-- In: `word`, as a key. Out: what tells a column of names from others: its family odds, and its bearers as a given name.
CREATE MACRO _na_word_uses(_na_keys) AS TABLE
WITH _na_different_keys AS (SELECT DISTINCT word FROM query_table(_na_keys))
SELECT _na_asked.word, family_odds, evidence_count FROM _na_planned_as_small('_na_different_keys') AS _na_asked
LEFT JOIN _na_words ON word_hash = _na_hash(folded_key(_na_asked.word))
LEFT JOIN _na_world_answers ON name_hash = _na_hash(_na_asked.word);
