-- A swapped source disagrees with nearly every other; each of those disagrees with it alone.
WITH totals AS (
    SELECT source_id, name_key, recorded_share FROM {{checked}}
    UNION ALL
    SELECT source_id, name_key, recorded_share FROM name_totals
    WHERE '{{checked}}' <> 'name_totals' AND name_key IN (SELECT name_key FROM {{checked}})
), calls AS (
    SELECT source_id, name_key, avg(recorded_share) > 0.5 AS is_male
    FROM totals GROUP BY ALL HAVING abs(avg(recorded_share) - 0.5) >= 0.4
), pairs AS (
    SELECT own.source_id, other.source_id AS peer, avg((own.is_male = other.is_male)::INT) AS agreement
    FROM calls AS own JOIN calls AS other ON own.name_key = other.name_key AND own.source_id <> other.source_id
    WHERE own.source_id IN (SELECT source_id FROM {{checked}})
    GROUP BY ALL HAVING count(*) >= 10
)
SELECT source_id, count(*) AS peers, median(agreement) AS agreement
FROM pairs GROUP BY ALL HAVING count(*) FILTER (pairs.agreement < 0.35) > peers / 2 ORDER BY ALL
