-- The two ways in: a whole table, and one name. `score_rows` stands for the stages that they share.

CREATE MACRO _na_weight_of(_na_pieces, _na_of_culture) AS (
    SELECT coalesce(sum(_na_g.points), 0) FROM (SELECT unnest(_na_pieces) AS _na_feature)
    JOIN _na_weights AS _na_g ON _na_g.feature = _na_feature AND _na_g.is_of_culture = _na_of_culture
);

CREATE MACRO _na_score(_na_relation) AS TABLE
-- Numbering rows takes one thread, which the stages after it must not wait on.
WITH _na_input AS MATERIALIZED (
    SELECT row_number() OVER () AS _na_row, coalesce(nullif(given::VARCHAR, ''), name::VARCHAR) AS _na_text,
        coalesce(given::VARCHAR, '') <> '' AS _na_is_given, country::VARCHAR AS _na_country,
        birth_year::VARCHAR AS _na_year
    -- The empty half supplies whichever optional columns the user's relation lacks.
    FROM (FROM query_table(_na_relation) UNION ALL BY NAME
          SELECT NULL AS name, NULL AS given, NULL AS country, NULL AS birth_year WHERE false)
),
score_rows
SELECT _na_row,
    _na_name AS given_name,
    CASE WHEN _na_country_id IS NOT NULL
         THEN substr('{{country_codes}}', 2 * _na_country_id - 1, 2) END AS country_code,
    _na_maleness AS maleness,
    CASE WHEN _na_maleness >= {{male_from}} THEN 'male' WHEN _na_maleness <= {{female_up_to}} THEN 'female'
         WHEN _na_people >= 20 THEN 'unisex' WHEN _na_maleness IS NOT NULL THEN 'uncertain' END AS perceived_gender,
    CASE WHEN _na_is_local THEN 'country' WHEN _na_points IS NOT NULL THEN 'world'
         WHEN _na_maleness IS NOT NULL THEN 'model' ELSE 'none' END AS basis,
    coalesce(_na_people, 0)::BIGINT AS evidence_count,
    CASE WHEN _na_fault IS NOT NULL OR _na_ignored > 0 THEN concat_ws('; ',
        ['blank', 'only a family name', 'placeholder', 'digits or symbols', 'only initials or titles'][_na_fault],
        CASE WHEN _na_ignored & 1 THEN 'unknown country' END,
        CASE WHEN _na_ignored & 2 THEN 'no four-digit birth year' END) END AS reason
FROM _na_answers;

CREATE MACRO maleness(name, country, birth_year := NULL) AS (
    WITH _na_input AS (
        SELECT 1 AS _na_row, name::VARCHAR AS _na_text, false AS _na_is_given, country::VARCHAR AS _na_country,
            birth_year::VARCHAR AS _na_year
    ),
    score_rows
    SELECT _na_maleness FROM _na_answers
);

CREATE MACRO _na_scored_rows(_na_relation) AS TABLE
WITH _na_given_rows AS MATERIALIZED (SELECT *, row_number() OVER () AS _na_position FROM query_table(_na_relation))
SELECT _na_given_rows.* EXCLUDE (_na_position), _na_scores.* EXCLUDE (_na_row)
FROM _na_given_rows JOIN _na_score('_na_given_rows') AS _na_scores ON _na_scores._na_row = _na_position
ORDER BY _na_position;

-- A view finds its tables in its own file, under any alias. It binds afresh to the user's `nameatlas_input`.
CREATE TEMP VIEW nameatlas_input AS SELECT NULL::VARCHAR AS name;
CREATE VIEW scored AS FROM _na_scored_rows('nameatlas_input');
DROP VIEW nameatlas_input;
