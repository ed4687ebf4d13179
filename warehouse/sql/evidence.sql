-- Reads raw_rows, sources, compiled_from, country_aliases and placeholders. Leaves judged_rows and usable_evidence.

CREATE TEMP VIEW keyed_rows AS
SELECT *,
    CASE WHEN coalesce(name_key, '') = '' THEN 'no name'
         WHEN name_key IN (FROM placeholders) THEN 'placeholder'
         WHEN NOT regexp_full_match(name_key, '''?\pL[\pL\pM]*(?:[ ''.-]{1,2}\pL[\pL\pM]*)*[''.]?') THEN 'digits or symbols'
         WHEN regexp_full_match(name_key, '''?(?:[\p{Latin}\p{Cyrillic}\p{Greek}](?:[ ''.-]+|$))+') THEN 'initials only'
         WHEN length(name_key) > 60 THEN 'over 60 characters'
         WHEN sex = 'U' THEN 'no sex given'
         WHEN country_key IS NOT NULL AND country_code IS NULL THEN 'unknown country'
         WHEN kind IN ('births', 'residents') AND coalesce(count, 0) = 0 THEN 'suppressed or zero count'
         WHEN share = 0 THEN 'zero share'
    END AS fault
FROM (
    SELECT raw_rows.* EXCLUDE (country), name_key(name) AS name_key, _na_country_key(country) AS country_key,
        -- A compilation's head counts have no years, so like counts of residents they add to nothing.
        CASE WHEN kind = 'share' AND count IS NOT NULL THEN 'residents' ELSE kind END AS kind
    FROM raw_rows JOIN sources USING (source_id)
)
LEFT JOIN country_aliases USING (country_key);

CREATE TEMP TABLE faulted_rows AS SELECT * EXCLUDE (name, country_key) FROM keyed_rows;

-- What each compilation could have copied, with and without the country.
CREATE TEMP TABLE copyable AS
SELECT DISTINCT compilation AS source_id, folded_key, unnest([coalesce(country_code, ''), '']) AS place
FROM (
    SELECT source_id, folded_key(name_key) AS folded_key, country_code
    FROM (SELECT DISTINCT source_id, name_key, country_code FROM faulted_rows
          WHERE fault IS NULL AND source_id IN (SELECT upstream FROM compiled_from))
) AS listed
JOIN compiled_from ON upstream = listed.source_id;

-- A row that names its origin is a repeat if that list is loaded. One that doesn't is taken for a repeat if any
-- list that the compilation drew on has the name.
CREATE TEMP VIEW judged_rows AS
SELECT rows.* EXCLUDE (fault),
    coalesce(fault, CASE
        WHEN origin <> rows.source_id AND origin IN (SELECT source_id FROM sources WHERE status = 'loaded')
            OR copyable.source_id IS NOT NULL AND count IS NULL
        THEN 'repeats a list that is loaded' END) AS reason
FROM faulted_rows AS rows
LEFT JOIN copyable
    ON copyable.source_id = rows.source_id
    AND copyable.folded_key = folded_key(rows.name_key)
    AND copyable.place = coalesce(rows.country_code, '');

CREATE TEMP VIEW usable_evidence AS
WITH weighed AS (
    SELECT *,
        CASE sex WHEN 'M' THEN 1 WHEN 'F' THEN 0 ELSE 0.5 END AS side,
        -- A label with a share is "mostly" that sex, and the rest are of the other.
        CASE WHEN kind = 'label' THEN 0.5 + (side - 0.5) * (2 * coalesce(share, 1) - 1) ELSE side END AS male_part,
        CASE kind WHEN 'label' THEN coalesce(nullif(frequency, 0), nullif(count, 0), 1)
                  WHEN 'share' THEN coalesce(share, 1) ELSE count END AS weight
    FROM judged_rows WHERE reason IS NULL
)
SELECT name_key, source_id, kind, coalesce(origin, source_id) AS origin, country_code, birth_year,
    sum(count * male_part) FILTER (male_part > 0) AS male_count,
    sum(count * (1 - male_part)) FILTER (male_part < 1) AS female_count,
    round(sum(weight * male_part) / sum(weight), 6) AS male_share,
    max(frequency) AS frequency
FROM weighed GROUP BY ALL;
