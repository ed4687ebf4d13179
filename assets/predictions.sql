-- The Bangla model knows its script better than the pooling does, so it answers wherever nobody was counted.
SELECT name_key, country_code, basis, evidence_count,
    CASE WHEN bangla.maleness IS NOT NULL AND evidence_count = 0
        THEN least(greatest(round(bangla.maleness, 4), 0.0001), 0.9999)
         ELSE shards.maleness END AS maleness
FROM shards LEFT JOIN bangla_scores AS bangla USING (name_key)
