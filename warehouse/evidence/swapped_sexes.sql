-- A swapped source disagrees with nearly every other; each of those disagrees with it alone.
WITH calls AS (
    SELECT source_id, name_key, avg(recorded_share) > 0.5 AS is_male
    FROM name_totals GROUP BY ALL HAVING abs(avg(recorded_share) - 0.5) >= 0.4
), pairs AS (
    SELECT own.source_id, other.source_id AS peer, avg((own.is_male = other.is_male)::INT) AS agreement
    FROM calls AS own JOIN calls AS other ON own.name_key = other.name_key AND own.source_id <> other.source_id
    GROUP BY ALL HAVING count(*) >= 10
)
SELECT source_id, count(*) AS peers, median(agreement) AS agreement
FROM pairs GROUP BY ALL HAVING count(*) FILTER (pairs.agreement < 0.35) > peers / 2 ORDER BY ALL
