-- The ways in: a whole table, and one name.

-- `row_id` counts the relation's rows from 1. The result's rows come in any order.
CREATE MACRO score_rows(_na_relation) AS TABLE
WITH _na_stage_cells AS MATERIALIZED (FROM _na_cells(_na_relation)),
_na_stage_words AS MATERIALIZED (FROM _na_word_facts('_na_stage_cells')),
_na_stage_readings AS (FROM _na_readings('_na_stage_cells', '_na_stage_words'))
SELECT row_id, given_name, country_code, maleness, perceived_gender, basis, evidence_count, reason, family_first
FROM _na_answers('_na_stage_readings');

CREATE MACRO _na_maleness(_na_name, _na_country, _na_birth_year) AS (
    WITH _na_one(name, country, birth_year) AS (SELECT _na_name, _na_country, _na_birth_year)
    SELECT _na_scores.maleness FROM score_rows('_na_one') AS _na_scores
);
CREATE MACRO maleness(name, country, birth_year := NULL) AS _na_maleness(name, country, birth_year);

CREATE MACRO _na_scored_rows(_na_relation) AS TABLE
WITH _na_given_rows AS MATERIALIZED (SELECT *, row_number() OVER () AS _na_position FROM query_table(_na_relation))
SELECT _na_given_rows.* EXCLUDE (_na_position), _na_scores.* EXCLUDE (row_id, family_first)
FROM _na_given_rows JOIN score_rows('_na_given_rows') AS _na_scores ON _na_scores.row_id = _na_position
ORDER BY _na_position;

CREATE MACRO _na_female_shares(_na_relation) AS TABLE
WITH _na_people AS MATERIALIZED (
    -- The empty half supplies `cohort` where the user's relation lacks it.
    SELECT *, row_number() OVER () AS _na_position
    FROM (FROM query_table(_na_relation) UNION ALL BY NAME SELECT NULL AS cohort WHERE false)
),
_na_grouped AS (
    SELECT _na_people.cohort AS _na_group, _na_scores.given_name, _na_scores.country_code, _na_scores.maleness
    FROM _na_people JOIN score_rows('_na_people') AS _na_scores ON _na_scores.row_id = _na_position
)
SELECT _na_group AS cohort, * EXCLUDE (_na_group) FROM _na_share('_na_grouped') ORDER BY _na_group NULLS LAST;

-- A view finds its tables in its own file, under any alias. It binds afresh to the user's `nameatlas_input`.
CREATE TEMP VIEW nameatlas_input AS SELECT NULL::VARCHAR AS name;
CREATE VIEW scored AS FROM _na_scored_rows('nameatlas_input');
CREATE VIEW female_shares AS FROM _na_female_shares('nameatlas_input');
DROP VIEW nameatlas_input;
