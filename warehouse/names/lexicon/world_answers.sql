WITH answers AS (
    SELECT name_key, row_number() OVER (ORDER BY name_key) AS name_id, round(maleness * 10000) AS points, evidence_count
    FROM predictions WHERE country_code IS NULL
)
SELECT _na_hash(name_key) AS name_hash, * EXCLUDE (name_key) FROM answers
UNION ALL
SELECT _na_hash(folded_key), name_id, points, evidence_count FROM _na_aliases JOIN answers USING (name_key)
