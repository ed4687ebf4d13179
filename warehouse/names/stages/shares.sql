-- The ways in to the share of women in each `cohort`.

-- A relation with a column `maleness` has been scored already.
CREATE MACRO _na_female_shares(_na_relation, _na_takes_stored_scores) AS TABLE
WITH _na_counted AS (
    SELECT *, _na_takes_stored_scores AND len([UNPACK(typeof(COLUMNS('(?i)^(?:_na_none|maleness)$')))]) > 1
        AS _na_is_scored
    FROM (SELECT *, NULL AS _na_none FROM query_table(_na_relation))
),
_na_unscored AS MATERIALIZED (
    -- The empty half supplies the columns that the relation lacks.
    SELECT * EXCLUDE (_na_none), row_number() OVER () AS _na_position
    FROM (FROM _na_counted UNION ALL BY NAME SELECT NULL AS cohort WHERE false) WHERE NOT _na_is_scored
),
_na_grouped AS (
    SELECT _na_unscored.cohort AS _na_group, _na_scored.given_name, _na_scored.country_code, _na_scored.maleness
    FROM _na_unscored JOIN score_rows('_na_unscored') AS _na_scored ON _na_scored.row_id = _na_position
    UNION ALL
    -- Without given names, each row counts as a name of its own.
    SELECT cohort, CASE WHEN maleness IS NOT NULL THEN coalesce(given_name::VARCHAR, (row_number() OVER ())::VARCHAR) END,
        country_code::VARCHAR,
        CASE WHEN maleness::DOUBLE NOT BETWEEN 0 AND 1 THEN error('maleness must be from 0 to 1')
             ELSE maleness::DOUBLE END
    FROM (FROM _na_counted UNION ALL BY NAME
          SELECT NULL AS cohort, NULL AS given_name, NULL AS country_code, NULL AS maleness WHERE false)
    WHERE _na_is_scored
)
SELECT _na_group AS cohort, * EXCLUDE (_na_group) FROM _na_share('_na_grouped') ORDER BY _na_group NULLS LAST;

CREATE MACRO female_shares_of(_na_relation) AS TABLE FROM _na_female_shares(_na_relation, true);

CREATE TEMP VIEW nameatlas_input AS SELECT NULL::VARCHAR AS name;
CREATE VIEW female_shares AS FROM _na_female_shares('nameatlas_input', false);
DROP VIEW nameatlas_input;
