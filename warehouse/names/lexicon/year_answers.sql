-- Births of each five years, with half of those of the five before and after, update the answer for all years.
WITH dated AS MATERIALIZED (
    SELECT name_key, source_id, country_code, birth_year, male, female, male_weight, female_weight
    FROM balanced_counts WHERE birth_year IS NOT NULL
), births AS NOT MATERIALIZED (
    -- The spellings that count toward a name's answer count toward its years too.
    FROM dated UNION ALL
    SELECT dated.* REPLACE (pooled.name_key AS name_key) FROM dated JOIN pooled_spellings AS pooled
        ON pooled.spelling = dated.name_key AND pooled.source_id = dated.source_id
        AND relation IN ('accents', 'separators')
), mixed AS (
    SELECT name_key, country_code FROM births GROUP BY ALL HAVING least(sum(male), sum(female)) >= 5
), lists AS (
    SELECT source_id, country_code, max(birth_year) // 5 + 1 AS last_period FROM evidence GROUP BY ALL
), periods AS (
    SELECT name_key, country_code, birth_year // 5 + step AS period, max(last_period) AS last_period,
        _na_sum(male * male_weight / (1 + abs(step))) AS men, _na_sum(female * female_weight / (1 + abs(step))) AS women
    FROM births SEMI JOIN mixed USING (name_key, country_code) JOIN lists USING (source_id, country_code),
        (VALUES (-1), (0), (1)) AS steps(step)
    GROUP BY ALL
), latest AS (
    -- A child born since a name's lists were published is likelier named as the last were than as all were.
    SELECT name_key, country_code, period + later AS period, men, women
    FROM (FROM periods QUALIFY period = max(last_period) OVER (PARTITION BY name_key, country_code)),
        (VALUES (1), (2)) AS laters(later)
)
SELECT name_id, country_id, period,
    least(greatest(round(10000 * (men + 15 * maleness) / (men + women + 15)), 1), 9999) AS points
FROM (FROM periods UNION ALL BY NAME FROM latest)
JOIN (SELECT name_key, country_code, maleness FROM predictions) USING (name_key, country_code)
JOIN (SELECT name_hash, name_id FROM _na_world_answers) ON name_hash = _na_hash(name_key)
JOIN countries USING (country_code)
WHERE abs((men + 15 * maleness) / (men + women + 15) - maleness) >= 0.01
