-- The first half of stage 4: the answer for each different given name, from the look-up tables or else the n-grams.

-- In a script that few known names are written in, the Latin spelling says more. Hindi drops a final "a".
CREATE MACRO _na_romanised(_na_word) AS
    regexp_replace(array_to_string(list_transform(
        string_split(regexp_replace(_na_word, '([क-हਕ-ਹક-હ])$', '\1्'), ''),
        lambda _na_letter: substr('    {{scarce_spellings}}', 4 * instr('{{scarce_letters}}', _na_letter) + 1, 4)), ''),
        'a *<|[ <]', '', 'g');

-- A name's keys, best first: as it is, without accents or hyphens, and its first piece, unless both are syllables.
CREATE MACRO _na_candidates(_na_key, _na_plain, _na_is_phrase) AS
    CASE WHEN regexp_full_match(_na_key, '[a-z]+') THEN [_na_key]
         WHEN _na_is_phrase THEN [_na_key, _na_plain]
         WHEN contains(_na_key, ' ')
             OR _na_is_syllable(split_part(_na_plain, ' ', 1)) AND _na_is_syllable(split_part(_na_plain, ' ', 2))
         THEN [_na_key, replace(_na_plain, ' ', '')]
         ELSE [_na_key, replace(_na_plain, ' ', ''), split_part(_na_plain, ' ', 1)] END;

-- In Hungary, Lászlóné is László's wife.
CREATE MACRO _na_may_be_married_name(_na_key) AS _na_key LIKE '___%né';

-- In: questions, with their `key` and its `plain` spelling. Out: the answer of each one's best known key, if any.
CREATE MACRO _na_known_answers(_na_spelt_questions) AS TABLE
WITH _na_tried AS (
    SELECT question_id, asked_id, has_country, period, is_phrase, unnest(candidates) AS candidate,
        generate_subscripts(candidates, 1) AS preference
    FROM (SELECT *, _na_candidates(key, plain, is_phrase) AS candidates FROM query_table(_na_spelt_questions))
),
-- Apart, or DuckDB may join the large tables to each other first.
_na_known AS MATERIALIZED (
    FROM (FROM _na_tried WHERE candidate <> '') JOIN _na_world_answers ON name_hash = _na_hash(candidate)
    UNION ALL BY NAME
    FROM _na_tried WHERE candidate IN (SELECT name_key FROM _na_overrides WHERE NOT is_known)
),
_na_world AS MATERIALIZED (
    SELECT _na_known.*, _na_grid.points[asked_id] AS grid_points FROM _na_known LEFT JOIN _na_grid USING (name_id)
),
_na_each_key AS (
    SELECT question_id, preference, candidate, _na_world.points AS world_points, _na_world.evidence_count AS world_count,
        coalesce(_na_local.points, grid_points, _na_world.points) AS country_points, _na_year.points AS year_points,
        CASE WHEN has_country AND is_local THEN _na_local.evidence_count END AS local_count,
        _na_override.points AS override_points, _na_override.country_id AS override_id
    FROM _na_world
    LEFT JOIN _na_country_answers AS _na_local ON _na_local.name_id = _na_world.name_id AND _na_local.country_id = asked_id
    LEFT JOIN _na_year_answers AS _na_year
        ON _na_year.name_id = _na_world.name_id AND _na_year.country_id = asked_id AND _na_year.period = _na_world.period
    -- An override without a country leaves a country's own evidence alone.
    LEFT JOIN _na_overrides AS _na_override ON _na_override.name_key = candidate
        AND CASE _na_override.country_id WHEN 0 THEN (has_country AND is_local) IS NOT TRUE
                 ELSE has_country AND _na_override.country_id = asked_id END
    WHERE _na_override.points IS NOT NULL OR coalesce(_na_local.points, grid_points) IS NOT NULL
        -- Several words count as one name only by the country's own row: Andrea Maria is not Italian.
        OR _na_world.points IS NOT NULL AND NOT (is_phrase AND has_country AND contains(candidate, ' '))
)
SELECT * EXCLUDE (preference) FROM _na_planned_as_small('_na_each_key')
QUALIFY row_number() OVER (PARTITION BY question_id ORDER BY preference, override_id DESC) = 1;

-- In: `spelling` and `culture`. Out: their `log_odds`, by the release's weights.
CREATE MACRO _na_released_spelling_odds(_na_spellings) AS TABLE
-- The hash table belongs on the weights: on all of them for many spellings, and on those that are needed for a few.
WITH _na_counted AS MATERIALIZED (SELECT count(*) > {{few_spellings}} AS are_many FROM query_table(_na_spellings)),
_na_needed AS (
    SELECT _na_weights.* FROM _na_weights, (FROM _na_counted WHERE are_many)
    UNION ALL
    FROM (SELECT DISTINCT unnest(_na_features(spelling, culture)) AS feature
        FROM query_table(_na_spellings), _na_counted WHERE NOT are_many)
    JOIN _na_weights USING (feature)
),
_na_needed_weights AS (FROM _na_planned_as_small('_na_needed'))
FROM _na_spelling_odds(_na_spellings, '_na_needed_weights');

-- In:  question_id, `given`, is_phrase, has_country, the country to ask (`asked_id`), culture_id and period.
-- Out: maleness in ten-thousandths, worldwide and in that country. A phrase that no source knows gets no row.
CREATE MACRO _na_given_name_answers(_na_questions) AS TABLE
WITH _na_spelt AS MATERIALIZED (
    SELECT *, CASE WHEN regexp_matches(key, '^[{{scarce}}]') THEN _na_romanised(key) ELSE _na_spelling(key, false) END
        AS plain
    FROM (SELECT *, name_key(given) AS key FROM _na_planned_as_small(_na_questions))
),
_na_looked_up AS MATERIALIZED (
    SELECT question_id, key, culture, _na_found.* EXCLUDE (question_id),
        CASE WHEN candidate IS NOT NULL THEN NULL
             WHEN contains(key, ' ') OR joins_syllables THEN replace(plain, ' ', '')
             ELSE plain END AS spelling,
        culture = 'hungarian' AND _na_may_be_married_name(key) AS is_married_name
    FROM _na_spelt LEFT JOIN _na_known_answers('_na_spelt') AS _na_found USING (question_id)
    JOIN _na_cultures USING (culture_id)
    WHERE candidate IS NOT NULL OR NOT is_phrase
),
_na_unspelt AS (SELECT spelling, culture FROM _na_looked_up WHERE spelling IS NOT NULL),
_na_unknown AS MATERIALIZED (FROM _na_planned_as_small('_na_unspelt'))
SELECT question_id, coalesce(candidate, key) AS given_name, key, is_married_name, country_points, year_points,
    world_count, local_count, override_points, override_id,
    CASE WHEN override_points IS NULL THEN coalesce(local_count, world_count, 0) ELSE 0 END AS evidence_count,
    coalesce(world_points, 10000 * _na_score_of(log_odds))::SMALLINT AS world_points,
    coalesce(year_points, country_points, 10000 * _na_score_of(log_odds))::SMALLINT AS local_points,
    CASE WHEN candidate IS NULL THEN 'model' WHEN override_points IS NOT NULL THEN 'override'
         WHEN local_count IS NULL THEN 'world' ELSE 'country' END AS basis
FROM _na_looked_up LEFT JOIN _na_released_spelling_odds('_na_unknown') USING (spelling, culture);
