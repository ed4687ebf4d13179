-- The ways in: a whole table, and one name.
--
-- DuckDB looks for what a macro calls in the caller's databases. Where the release is not among them, its error names
-- the first macro that it misses, so that name says what to do.

-- In: as `_na_input_rows`. `row_id` counts the relation's rows from 1. The result's rows come in any order.
CREATE MACRO _na_scores(_na_relation) AS TABLE
WITH _na_stage_cells AS MATERIALIZED (FROM _na_cells(_na_relation)),
_na_stage_words AS MATERIALIZED (FROM _na_word_facts('_na_stage_cells')),
_na_stage_readings AS (FROM _na_readings('_na_stage_cells', '_na_stage_words'))
SELECT row_id, given_name, country_code, maleness, perceived_gender, basis, evidence_count, reason, family_first
FROM _na_answers('_na_stage_readings');

CREATE MACRO score_rows(_na_relation) AS TABLE
WITH _na_people AS (FROM _na_usual_columns(_na_relation)) FROM _na_scores('_na_people');

CREATE MACRO _na_score_needs_the_release_on_search_path(_na_relation) AS TABLE
WITH _na_given_rows AS MATERIALIZED (SELECT *, row_number() OVER () AS _na_position FROM query_table(_na_relation))
SELECT _na_given_rows.* EXCLUDE (_na_position), _na_scored.* EXCLUDE (row_id, family_first)
FROM _na_given_rows JOIN score_rows('_na_given_rows') AS _na_scored ON _na_scored.row_id = _na_position
ORDER BY _na_position;
CREATE MACRO score(_na_relation) AS TABLE FROM _na_score_needs_the_release_on_search_path(_na_relation);

CREATE MACRO _na_maleness_needs_the_release_on_search_path(_na_name, _na_country, _na_birth_year) AS (
    WITH _na_one(name, country, birth_year) AS (SELECT _na_name, _na_country, _na_birth_year)
    SELECT _na_scored.maleness FROM _na_scores('_na_one') AS _na_scored
);
CREATE MACRO maleness(name, country := NULL, birth_year := NULL) AS
    _na_maleness_needs_the_release_on_search_path(name, country, birth_year);

-- A view finds its tables in its own file, under any alias. It binds afresh to the user's `nameatlas_input`.
CREATE TEMP VIEW nameatlas_input AS SELECT NULL::VARCHAR AS name;
CREATE VIEW scored AS FROM _na_score_needs_the_release_on_search_path('nameatlas_input');
DROP VIEW nameatlas_input;
