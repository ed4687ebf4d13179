WITH rivals AS (
    SELECT name_key, folded_key FROM names
    SEMI JOIN (SELECT folded_key FROM names GROUP BY ALL HAVING count(*) > 1) USING (folded_key)
), totals AS (
    SELECT *, source_id = 'names_dataset' AND NOT is_romanised AS is_web
    FROM (SELECT *, false AS is_romanised FROM name_totals UNION ALL BY NAME SELECT *, true AS is_romanised
          FROM romanised_totals)
    JOIN rivals USING (name_key)
)
SELECT totals.name_key, folded_key, source_id, kind, coalesce(origin, source_id) AS origin, is_romanised,
    coalesce(spread.country_code, totals.country_code) AS country_code, male_share, people,
    CASE WHEN kind IN ('births', 'residents') THEN people
         WHEN totals.country_code IS NOT NULL THEN listed_bearers(frequency, people)
         ELSE coalesce(spread.bearers, 1) END AS bearers
FROM totals LEFT JOIN given_name_spread AS spread ON spread.name_key = CASE WHEN is_web THEN totals.name_key END
