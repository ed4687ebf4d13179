-- Before stage 1: which columns of the user's relation hold the name, and the one cell that they make.

-- In: any of name, given, middle, family, title, country, birth_year and name_order. Out: all of them, as text.
CREATE MACRO _na_input_rows(_na_relation) AS TABLE
SELECT name::VARCHAR AS name, given::VARCHAR AS given, middle::VARCHAR AS middle, family::VARCHAR AS family,
    title::VARCHAR AS title, country::VARCHAR AS country, birth_year::VARCHAR AS birth_year,
    name_order::VARCHAR AS name_order
-- The empty half supplies whichever columns the relation lacks.
FROM (FROM query_table(_na_relation) UNION ALL BY NAME
      SELECT NULL AS name, NULL AS given, NULL AS middle, NULL AS family, NULL AS title, NULL AS country,
          NULL AS birth_year, NULL AS name_order WHERE false);

-- In: a user's relation. Out: as `_na_input_rows`, each from the first column with a usual heading that is filled.
CREATE MACRO _na_usual_columns(_na_relation) AS TABLE
WITH _na_counted AS (
    -- COLUMNS must match something, so `_na_none` always does.
    SELECT *, len([UNPACK(typeof(COLUMNS('(?i)^(?:_na_none|{{name_headings}}|{{given_headings}})$')))]) > 1
        AS _na_has_names
    FROM (SELECT *, NULL AS _na_none FROM query_table(_na_relation))
),
_na_completed AS (
    -- The empty half supplies the columns that the relation lacks, and puts the likeliest first.
    SELECT NULL AS name, NULL AS given, NULL AS middle, NULL AS family, NULL AS title, NULL AS country,
        NULL AS country_code, NULL AS birth_year, NULL AS name_order, NULL AS perceived_gender WHERE false
    UNION ALL BY NAME FROM _na_counted
),
_na_usual AS (
    SELECT coalesce(UNPACK(nullif(COLUMNS('(?i)^(?:{{name_headings}})$')::VARCHAR, ''))) AS usual_name,
        coalesce(UNPACK(nullif(COLUMNS('(?i)^(?:{{given_headings}})$')::VARCHAR, ''))) AS usual_given,
        coalesce(UNPACK(nullif(COLUMNS('(?i)^(?:{{middle_headings}})$')::VARCHAR, ''))) AS middle,
        coalesce(UNPACK(nullif(COLUMNS('(?i)^(?:{{family_headings}})$')::VARCHAR, ''))) AS family,
        coalesce(UNPACK(nullif(COLUMNS('(?i)^(?:{{title_headings}})$')::VARCHAR, ''))) AS title,
        coalesce(UNPACK(nullif(COLUMNS('(?i)^(?:{{country_headings}})$')::VARCHAR, ''))) AS country,
        coalesce(UNPACK(nullif(COLUMNS('(?i)^(?:{{birth_year_headings}})$')::VARCHAR, ''))) AS birth_year,
        coalesce(UNPACK(nullif(COLUMNS('(?i)^(?:{{name_order_headings}})$')::VARCHAR, ''))) AS name_order,
        given::VARCHAR AS own_given, perceived_gender IS NOT NULL AS was_scored, _na_has_names
    FROM _na_completed
)
SELECT CASE WHEN _na_has_names THEN usual_name ELSE error(
        'no column is known to hold people''s names: call it `name`, or `given` for given names alone') END AS name,
    -- The `given_name` of an earlier run says less than the name that it came from.
    CASE WHEN was_scored AND usual_name IS NOT NULL THEN own_given ELSE usual_given END AS given,
    middle, family, title, country, birth_year, name_order
FROM _na_usual;

-- In: `_na_input_rows` with a row_id. Out: each row's name as one `cell`. A `family` from its own column leads it.
CREATE MACRO _na_joined_rows(_na_rows) AS TABLE
WITH _na_chosen AS (
    SELECT * EXCLUDE (given, family), nullif(trim(replace(family, ',', ' ')), '') AS own_family,
        CASE WHEN coalesce(trim(name), '') = '' THEN given
             -- "J." says less than a whole name does.
             WHEN trim(given) <> '' THEN
                 CASE WHEN regexp_matches(concat(given, ' ', middle), '{{more_than_initials}}') THEN given END
             -- A name that lacks its family name is the other half: Nome beside Cognome.
             WHEN NOT contains(lower(name), lower(trim(family))) AND NOT contains(name, ',') THEN name END AS own_given
    FROM query_table(_na_rows)
),
_na_formed AS (
    SELECT *, (trim(own_given) <> '' OR own_family IS NOT NULL AND coalesce(trim(name), '') = '') IS TRUE AS is_split
    FROM _na_chosen
)
SELECT row_id, title, birth_year, name_order, is_split, country_id::UTINYINT AS country_id, is_unknown,
    CASE WHEN is_split THEN own_family END AS family,
    CASE WHEN is_split THEN concat(own_family || ', ', replace(concat_ws(' ', own_given, nullif(middle, '')), ',', ' '))
         ELSE name END AS cell
FROM _na_formed LEFT JOIN _na_countries(_na_rows) USING (country);
