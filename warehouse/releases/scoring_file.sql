-- Fills `exported`, which has the release's macros and its tables without their rows.

-- DuckDB stores a run of rising numbers, or of zeros, in next to nothing. So the names that count nobody go together,
-- and the names are numbered afresh in the order in which they are stored. A second key of a name keeps its number.
CREATE TEMP TABLE renumbered AS
SELECT name_id, min(name_hash) AS name_hash,
    row_number() OVER (ORDER BY min(evidence_count) > 0, min(name_hash))::INT AS new_id
FROM nameatlas._na_world_answers GROUP BY name_id;

INSERT INTO exported._na_world_answers BY NAME
SELECT answers.* REPLACE (new_id AS name_id)
FROM nameatlas._na_world_answers AS answers JOIN renumbered USING (name_id)
ORDER BY CASE WHEN answers.name_hash <> renumbered.name_hash THEN 'second key'
              WHEN evidence_count > 0 THEN 'counted' ELSE 'not counted' END, answers.name_hash;

INSERT INTO exported._na_country_answers BY NAME
SELECT answers.* REPLACE (new_id AS name_id)
FROM nameatlas._na_country_answers AS answers JOIN renumbered USING (name_id) ORDER BY new_id, country_id;

INSERT INTO exported._na_year_answers BY NAME
SELECT answers.* REPLACE (new_id AS name_id)
FROM nameatlas._na_year_answers AS answers JOIN renumbered USING (name_id) ORDER BY new_id, country_id, period;

INSERT INTO exported._na_grid BY NAME
SELECT answers.* REPLACE (new_id AS name_id)
FROM nameatlas._na_grid AS answers JOIN renumbered USING (name_id) ORDER BY new_id;

-- The other columns serve only the build.
CREATE OR REPLACE TABLE exported._na_words AS
SELECT word_hash, family_odds, middle_odds, home_id, home_share FROM nameatlas._na_words;

-- An explanation finds no source's rows, and says so.
DROP VIEW exported._na_evidence;
DROP VIEW exported._na_pooled_spellings;
CREATE TABLE exported._na_evidence AS FROM nameatlas._na_evidence LIMIT 0;
CREATE TABLE exported._na_pooled_spellings AS FROM nameatlas._na_pooled_spellings LIMIT 0;

-- They read tables that are left out.
DROP VIEW IF EXISTS exported.name_popularity;
DROP MACRO TABLE IF EXISTS exported.similar_names;
