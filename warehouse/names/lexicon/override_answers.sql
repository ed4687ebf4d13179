-- A name's override holds for the folded key that stands for it too, unless that has one of its own.
WITH keyed AS (
    SELECT name_key AS key, *, false AS is_alias FROM overrides
    UNION ALL
    SELECT folded_key, overrides.*, true FROM overrides JOIN _na_aliases USING (name_key)
)
SELECT DISTINCT ON (key, country_code) key AS name_key, coalesce(country_id, 0) AS country_id,
    round(maleness * 10000) AS points, name_hash IS NOT NULL AS is_known, note
FROM keyed LEFT JOIN countries USING (country_code) LEFT JOIN _na_world_answers ON name_hash = _na_hash(key)
ORDER BY key, country_code, is_alias
