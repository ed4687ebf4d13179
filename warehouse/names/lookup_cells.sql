SELECT 256::BIGINT * name_id + country_id AS cell, round(maleness * 10000) AS points, evidence_count,
    basis = 'country' AS is_local
FROM predictions JOIN countries USING (country_code)
JOIN (SELECT name_hash, name_id FROM _na_names) ON name_hash = _na_hash(name_key)
