-- The steps of an explanation that tell how the cell was read. Each macro takes `_na_findings`.

CREATE VIEW _na_country_names AS SELECT country_code, country FROM countries;

-- Never 100%, since no reading is certain.
CREATE MACRO _na_percent(_na_chance) AS
    CASE WHEN _na_chance > 0.99 THEN 'over 99%' ELSE round(100 * _na_chance)::INT || '%' END;

CREATE MACRO _na_reading_steps(_na_facts) AS TABLE
SELECT row_id, 'cell' AS step,
    CASE WHEN refusal IS NULL THEN format('One person, with the name “{}”.', words)
         ELSE format('No given name to score: {}.', refusal) END AS detail
FROM query_table(_na_facts)
UNION ALL
SELECT row_id, 'reading', CASE
    WHEN is_whole THEN 'All of it is one given name.'
    WHEN family_first IS NULL THEN format('The given name is “{}”.', concat_ws(' ', given, second_given))
    ELSE format('The {} name comes first ({}), so the given name is “{}”.',
        CASE WHEN family_first THEN 'family' ELSE 'given' END,
        CASE WHEN family_first_by_hand IS NOT NULL AND form <> 'comma' THEN 'as you said'
             ELSE _na_percent(chance) || ' sure' END,
        concat_ws(' ', given, second_given, nullif(last_given, second_given))) END
FROM query_table(_na_facts) WHERE refusal IS NULL
UNION ALL
SELECT row_id, 'country', CASE
    WHEN country_id IS NOT NULL THEN format('{} ({}).', place, country_code)
    WHEN has_unknown_country THEN 'It is not recognised, so the answer is the worldwide one.'
    ELSE 'None was given, so the answer is the worldwide one.' END
FROM query_table(_na_facts) WHERE refusal IS NULL
UNION ALL
SELECT row_id, 'key', CASE
    WHEN basis = 'model' THEN format('No source knows “{}”.', key)
    WHEN given_name = key THEN format('Looked up as “{}”.', key)
    ELSE format('“{}” has no answer of its own, so it is looked up as “{}”.', key, given_name) END
FROM query_table(_na_facts) WHERE refusal IS NULL;
