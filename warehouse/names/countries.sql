-- Letters and digits only. N/A, n.a. and <NA> have no key, since NA is Namibia.
CREATE OR REPLACE MACRO _na_place_key(_na_text) AS nullif(regexp_replace(
    lower(strip_accents(replace(_na_text, '&', 'and'))),
    '^[ #(]*n[ /.\\]+a[ .)]*$|^<na>$|^ *the |\.0$|[\x00-/:->@\[-`{-¿\x{2000}-\x{206F}\x{FEFF}]', '', 'g'), '');

-- One row for each different value in the relation's column `country`. A code can stand in several lists: GA is
-- Gabon or Georgia, and BRN Brunei or Bahrain. It takes its meaning from the list that explains most of the column.
CREATE OR REPLACE MACRO _na_countries(_na_relation) AS TABLE
SELECT country, arg_max_null(country_id, support) AS country_id,
    arg_max_null(is_unknown, support) AS is_unknown
FROM (
    SELECT _na_values.country, _na_places.country_id,
        coalesce(_na_places.is_unknown, _na_values.place_key IS NOT NULL) AS is_unknown,
        coalesce(sum(_na_places.vote) OVER (PARTITION BY _na_places.code_list), 0) AS support
    FROM (
        SELECT country, _na_place_key(country) AS place_key
        FROM query_table(_na_relation) WHERE country IS NOT NULL GROUP BY country
    ) AS _na_values
    LEFT JOIN _na_places ON _na_places.place_key = _na_values.place_key
)
GROUP BY country;
