WITH answers AS (
    SELECT name_key, row_number() OVER (ORDER BY name_key) AS name_id, round(maleness * 10000) AS points, evidence_count
    FROM predictions WHERE country_code IS NULL
)
SELECT _na_hash(name_key) AS name_hash, * EXCLUDE (name_key) FROM answers
UNION ALL (
    -- A folded key that is no name of its own stands for the best attested of its spellings.
    SELECT DISTINCT ON (folded_key) _na_hash(folded_key), name_id, points, evidence_count
    FROM (SELECT name_key, folded_key FROM names WHERE folded_key <> name_key) AS spelt
    JOIN answers USING (name_key) ANTI JOIN answers AS own ON own.name_key = folded_key
    ORDER BY folded_key, evidence_count DESC, name_key
)
