-- The country rows of `predictions` under whole numbers, which join several times faster than text.
CREATE TEMP TABLE numbered AS
WITH placed AS (
    SELECT _na_hash(name_key) AS name_hash, country_id, round(maleness * 10000)::SMALLINT AS points, evidence_count,
        basis = 'country' AS is_local
    FROM predictions JOIN countries USING (country_code)
)
SELECT name_id, country_id, placed.points, placed.evidence_count, is_local
FROM placed JOIN _na_world_answers USING (name_hash);

CREATE TEMP TABLE in_every_country AS
SELECT name_id FROM numbered GROUP BY name_id HAVING count(*) = (SELECT count(*) FROM countries);
