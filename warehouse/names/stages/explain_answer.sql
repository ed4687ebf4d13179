-- The steps of an explanation that lead from the given name to the answer. Each macro takes `_na_findings`.

-- A known name's spelling is one of the things that its answers were pooled from.
CREATE MACRO _na_spelling_steps(_na_facts) AS TABLE
WITH _na_known_spellings AS (
    SELECT row_id, _na_spelling(given_name, joins_syllables) AS spelling, culture
    FROM query_table(_na_facts) JOIN _na_cultures USING (culture_id) WHERE world_count IS NOT NULL
),
_na_spelt AS MATERIALIZED (FROM _na_planned_as_small('_na_known_spellings'))
SELECT row_id, 'spelling' AS step, 'What its letters alone suggest. The sources count for more as they grow.' AS detail,
    _na_score_of(log_odds) AS maleness
FROM _na_spelt JOIN _na_released_spelling_odds('_na_spelt') USING (spelling, culture)
UNION ALL
SELECT row_id, 'spelling', 'Its letters alone give the score, by the weights of their n-grams.', own_maleness
FROM query_table(_na_facts) WHERE refusal IS NULL AND basis = 'model';

CREATE MACRO _na_people_counted(_na_count) AS
    CASE _na_count WHEN 0 THEN 'labels or shares, which count nobody' WHEN 1 THEN '1 person counted'
         ELSE format('{:,} people counted', _na_count) END;

CREATE MACRO _na_look_up_steps(_na_facts) AS TABLE
SELECT row_id, 'worldwide' AS step,
    format('All the sources and the spelling, pooled, on {}.', _na_people_counted(world_count)) AS detail,
    world_points / 10000 AS maleness
FROM query_table(_na_facts) WHERE world_count IS NOT NULL
UNION ALL
SELECT row_id, 'in the country', CASE
    WHEN local_count IS NOT NULL THEN format('{} has evidence of its own, pooled with the rest: {}.',
        place, _na_people_counted(local_count))
    WHEN country_points = world_points THEN format('{} has no evidence of its own, so the worldwide answer holds.', place)
    ELSE format('{} has no evidence of its own, so the answer is that for its naming culture.', place) END,
    country_points / 10000
FROM query_table(_na_facts) WHERE world_count IS NOT NULL AND country_id IS NOT NULL
UNION ALL
SELECT row_id, 'birth year', CASE
    WHEN born IS NULL THEN 'Not used: it has no four-digit year.'
    WHEN country_id IS NULL THEN format('{} is not used: births are listed by country, and there is none.', born)
    WHEN basis = 'override' THEN format('{} is not used: an override holds for all years.', born)
    WHEN year_points IS NULL THEN format('{} is not used: no births in {} set those years apart.', born, place)
    ELSE format('{} is used: births in {} around that year update the answer.', born, place) END,
    CASE WHEN basis <> 'override' THEN year_points / 10000 END
FROM query_table(_na_facts) WHERE has_birth_year AND refusal IS NULL
UNION ALL
SELECT row_id, 'family name',
    format('It is at home in {} ({} sure), where the given name scores {:.4f}.',
        place, _na_percent(country_weight), local_points / 10000),
    own_maleness
FROM query_table(_na_facts)
WHERE country_id IS NULL AND country_weight > 0 AND local_points <> world_points AND basis <> 'override'
UNION ALL
SELECT row_id, 'override',
    concat(CASE WHEN override_id IS NULL THEN format('The one without a country is not used: {} has evidence of its own.', place)
                WHEN override_id = 0 THEN 'The overrides set it wherever a country has no evidence of its own.'
                ELSE format('The overrides set it for {}.', place) END, ' Note: ' || note),
    override_points / 10000
FROM query_table(_na_facts) JOIN _na_overrides AS _na_override
    ON name_key = given_name AND _na_override.country_id = coalesce(override_id, 0);

-- In: `_na_input_rows`. Out: the titles and signs of sex in each row's name, as they are typed.
CREATE MACRO _na_signs(_na_people) AS TABLE
WITH _na_numbered AS MATERIALIZED (SELECT row_number() OVER () AS row_id, * FROM query_table(_na_people)),
_na_rows AS (SELECT *, false AS looks_plain FROM _na_joined_rows('_na_numbered')),
_na_texts AS (FROM _na_tidy_cells('_na_rows')),
_na_placed AS MATERIALIZED (FROM _na_placed_words('_na_texts'))
SELECT row_id, string_agg(typed, '” with “' ORDER BY place) AS signs
FROM _na_judged_words('_na_placed') WHERE sex_odds <> 0 GROUP BY row_id;

-- Each step has the score with that clue and those before it. Beside a title that decides, no other counts.
CREATE MACRO _na_clue_steps(_na_facts, _na_people) AS TABLE
WITH _na_clues AS (
    SELECT row_id, own_maleness, maleness, title_decides, unnest([
        {'position': 1, 'odds': CASE WHEN is_married_name THEN clues ELSE sex_odds END,
         'clue': CASE WHEN is_married_name THEN 'The ending of a married woman’s name'
                      ELSE coalesce('“' || signs || '”', 'The title') END},
        {'position': 2, 'odds': ending_odds, 'clue': 'The ending of the family name'},
        {'position': 3, 'odds': last_word_odds, 'clue': 'The last word, which may be a woman’s second name,'},
        {'position': 4, 'odds': middle_clue, 'clue': format('The middle name “{}”', second_given)}
    ], max_depth := 2)
    FROM query_table(_na_facts) LEFT JOIN _na_signs(_na_people) USING (row_id)
    WHERE clues <> 0 AND maleness IS NOT NULL
)
SELECT row_id, 'clue' AS step, position,
    CASE WHEN title_decides THEN clue || ' decides.'
         ELSE format('{} adds {:+.1f} to the log odds of male.', clue, odds) END AS detail,
    CASE WHEN title_decides THEN maleness
         ELSE _na_with_clues(own_maleness, sum(odds) OVER (PARTITION BY row_id ORDER BY position)) END AS maleness
FROM _na_clues WHERE odds <> 0 AND (position = 1 OR NOT title_decides);

CREATE MACRO _na_closing_steps(_na_facts) AS TABLE
SELECT row_id, 'other reading' AS step,
    format('In the other order ({} likely), the given name is “{}”. The answer is the mean, by those chances.',
        _na_percent(1 - chance), other_given) AS detail,
    other_maleness AS maleness
FROM query_table(_na_facts) WHERE other_maleness IS NOT NULL AND NOT title_decides
UNION ALL
SELECT row_id, 'answer', CASE
    WHEN maleness IS NULL THEN format('No score: {}.', reason)
    ELSE format('The label is “{}”, and the basis “{}”.', perceived_gender, basis) END,
    maleness
FROM query_table(_na_facts);
