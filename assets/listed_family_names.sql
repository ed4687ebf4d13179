WITH spellings AS (
    -- One cell may hold two spellings: Vũ/Võ.
    SELECT source_id, country, rank, name_key(unnest(string_split(name, '/'))) AS spelling FROM family_rows
)
-- Wikipedia marks the stress in Cyrillic names, which nobody types.
SELECT regexp_replace(spelling, '(\p{Cyrillic})\x{0301}', '\1', 'g') AS name_key, source_id,
    country AS country_code, min(rank) AS rank
FROM spellings
-- Wikidata also lists endings, such as -ski, and labels with remarks in brackets.
WHERE regexp_full_match(spelling, '''?\pL[\pL\pM ''.-]*')
GROUP BY ALL
