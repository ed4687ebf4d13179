-- A folded key that is no name of its own stands for the best attested of its spellings.
WITH answers AS (SELECT name_key, evidence_count FROM predictions WHERE country_code IS NULL)
SELECT DISTINCT ON (folded_key) folded_key, name_key
FROM (SELECT name_key, folded_key FROM names WHERE folded_key <> name_key) AS spelt
JOIN answers USING (name_key) ANTI JOIN answers AS own ON own.name_key = folded_key
ORDER BY folded_key, evidence_count DESC, name_key
