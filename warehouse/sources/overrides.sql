-- The keys of the rows in `cells`, in order, and whether each can be used.
WITH keyed AS (SELECT *, name_key(name) AS name_key FROM cells),
-- Several words that no source knows as one name, and that are not all given names: somebody's whole name.
whole_names AS (
    SELECT position FROM (SELECT *, unnest(string_split(name_key, ' ')) AS part FROM keyed WHERE contains(name_key, ' '))
    ANTI JOIN _na_world_answers ON name_hash = _na_hash(name_key)
    LEFT JOIN _na_words ON word = folded_key(part)
    WHERE NOT _na_is_syllable(part) AND (family_odds < 0) IS NOT TRUE
)
SELECT name_key, country_code, nullif(note, '') AS note,
    country_id IS NULL AND lower(country) NOT IN ('', 'world', 'worldwide') AS is_unknown,
    regexp_full_match(name_key, '\pL[\pL\pM '']*(?:-[\pL\pM '']+)*') AND position NOT IN (FROM whole_names) AS is_given_name
FROM keyed JOIN _na_countries('cells') USING (country) LEFT JOIN country_ids USING (country_id)
ORDER BY position
