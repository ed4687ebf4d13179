-- Reads raw_rows, sources, the two spreads, drawn_on, country_aliases and placeholders.
-- Leaves judged_rows and usable_evidence.

-- Chinese and Korean family names are given names' syllables too, so there a high rank is enough.
CREATE TEMP TABLE clear_family_names AS
SELECT name_key
FROM (SELECT name_key, _na_sum(bearers) AS as_family, min(rank) FILTER (country_code IN ('CN', 'KR')) AS eastern_rank
      FROM family_name_spread GROUP BY ALL)
LEFT JOIN (SELECT name_key, _na_sum(bearers) AS as_given FROM given_name_spread GROUP BY ALL) USING (name_key)
WHERE as_family > 2 * coalesce(as_given, 0) + 300 OR eastern_rank <= 100;

CREATE TEMP TABLE faulted_rows AS
SELECT source_id, kind, origin, name_key, country_code, birth_year, sex, count, share, frequency, is_published,
    CASE WHEN coalesce(name_key, '') = '' THEN 'no name'
         WHEN name_key IN (FROM placeholders) THEN 'placeholder'
         WHEN NOT regexp_full_match(name_key, '''?\pL[\pL\pM]*(?:[ ''.-]{1,2}\pL[\pL\pM]*)*[''.]?')
             THEN 'digits or symbols'
         WHEN regexp_full_match(name_key, '''?(?:[\p{Latin}\p{Cyrillic}\p{Greek}](?:[ ''.-]+|$))+') THEN 'initials only'
         WHEN length(name_key) > 60 THEN 'over 60 characters'
         WHEN sex = 'U' THEN 'no sex given'
         WHEN country_key IS NOT NULL AND country_code IS NULL THEN 'unknown country'
         WHEN kind IN ('births', 'residents') AND coalesce(count, 0) = 0 THEN 'suppressed or zero count'
         WHEN share = 0 THEN 'zero share'
         -- Lists gathered from the web hold whole names, whose rows would then answer for everyone of that name.
         WHEN kind = 'share' AND CASE WHEN contains(name_key, ' ') THEN split_part(name_key, ' ', -1) END
              IN (FROM clear_family_names) THEN 'ends in a family name'
    END AS fault
FROM (
    SELECT raw_rows.*, sources.is_published, name_key(name) AS name_key, _na_country_key(country) AS country_key,
        -- A compilation's head counts have no years, so like counts of residents they add to nothing.
        CASE WHEN kind = 'share' AND count IS NOT NULL THEN 'residents' ELSE kind END AS kind
    FROM raw_rows JOIN sources USING (source_id)
)
LEFT JOIN country_aliases USING (country_key);

-- What a compilation's rows could have been copied from, with and without the country.
CREATE TEMP TABLE copyable AS
SELECT DISTINCT compilation AS source_id, named_origin, folded_key, unnest([coalesce(country_code, ''), '']) AS place
FROM (
    SELECT source_id, folded_key(name_key) AS folded_key, country_code
    FROM (SELECT DISTINCT source_id, name_key, country_code FROM faulted_rows
          WHERE fault IS NULL AND source_id IN (SELECT upstream FROM drawn_on))
) AS listed
JOIN drawn_on ON upstream = listed.source_id;

-- A row whose origin is a list of the catalogue goes the way of that list. One that only may come from a list is a
-- repeat if the list has the name, unless it is a head count: those add to nothing.
CREATE TEMP TABLE copies AS
WITH compiled AS NOT MATERIALIZED (
    SELECT rowid AS copy, source_id, coalesce(origin, '') AS named_origin, name_key, count,
        coalesce(country_code, '') AS place
    FROM faulted_rows WHERE source_id IN (SELECT compilation FROM drawn_on)
), traced AS (
    SELECT copy, status = 'excluded' AS is_excluded
    FROM compiled JOIN sources ON sources.source_id = named_origin WHERE status <> 'missing'
    UNION ALL
    SELECT copy, true FROM compiled SEMI JOIN (
        FROM drawn_on JOIN sources ON upstream = source_id WHERE status = 'excluded'
    ) AS left_out ON compilation = compiled.source_id AND left_out.named_origin = compiled.named_origin
        AND (compiled.named_origin <> '' OR left_out.country_code = place)
    UNION ALL
    SELECT copy, false FROM (
        SELECT *, folded_key(name_key) AS folded_key FROM compiled
        WHERE count IS NULL AND named_origin IN (SELECT named_origin FROM drawn_on)
    ) SEMI JOIN copyable USING (source_id, named_origin, folded_key, place)
)
SELECT copy, if(bool_or(is_excluded), 'taken from an excluded list', 'repeats a list that is loaded') AS copy_fault
FROM traced GROUP BY ALL;

CREATE TEMP VIEW judged_rows AS
SELECT *, coalesce(fault, copy_fault) AS reason FROM faulted_rows LEFT JOIN copies ON copy = faulted_rows.rowid;

CREATE TEMP VIEW usable_evidence AS
WITH weighed AS (
    SELECT *,
        CASE sex WHEN 'M' THEN 1 WHEN 'F' THEN 0 ELSE 0.5::DOUBLE END AS side,
        -- A label with a share is "mostly" that sex, and the rest are of the other.
        CASE WHEN kind = 'label' THEN 0.5 + (side - 0.5) * (2 * coalesce(share, 1) - 1) ELSE side END AS male_part,
        CASE kind WHEN 'label' THEN coalesce(nullif(frequency, 0), nullif(count, 0), 1)
                  WHEN 'share' THEN greatest(coalesce(share, 1), 1e-6) ELSE count END AS weight
    FROM judged_rows WHERE reason IS NULL
)
SELECT name_key, source_id, kind, coalesce(origin, source_id) AS origin, country_code, birth_year,
    _na_sum(CASE WHEN male_part > 0 THEN count * male_part END) AS male_count,
    _na_sum(CASE WHEN male_part < 1 THEN count * (1 - male_part) END) AS female_count,
    round(_na_sum(weight * male_part) / _na_sum(weight), 6) AS male_share,
    max(frequency) AS frequency
FROM weighed GROUP BY ALL;
