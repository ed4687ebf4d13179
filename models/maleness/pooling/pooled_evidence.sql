-- People drop accents, so a plain spelling pools all its accented forms. An accented one keeps to its own evidence.
-- Masses grow slowly with size: a thousand Andreas in Spain say little more of Italy than a hundred do.
CREATE TEMP TABLE statements AS
WITH units AS NOT MATERIALIZED (
    SELECT name_key, unnest(CASE WHEN _na_joined(name_key) = folded_key THEN [folded_key]
                                 ELSE [folded_key, _na_joined(name_key)] END) AS unit
    FROM names
), totals AS NOT MATERIALIZED (
    SELECT * EXCLUDE (recorded_share), kind IN ('births', 'residents') AS is_count FROM name_totals
    UNION ALL BY NAME
    SELECT *, 'romanised' AS origin, kind IN ('births', 'residents') AS is_count FROM romanised_totals
), counted AS (
    -- Births add up across lists. A count of residents adds to nothing, so the largest body of counts speaks.
    SELECT unit, country_code, arg_max(male_share, (people, male_share)) AS male_share, max(people) AS people
    FROM (
        SELECT unit, country_code, _na_sum(people * male_share) / _na_sum(people) AS male_share,
            _na_sum(people) AS people
        FROM totals JOIN units USING (name_key) WHERE is_count
        GROUP BY unit, country_code, CASE kind WHEN 'residents' THEN source_id || origin END
    ) GROUP BY ALL
), listed AS (
    SELECT unit, country_code, _na_sum(size * male_share) / _na_sum(size) AS male_share, _na_sum(size) AS bearers,
        _na_sum(people) AS people
    FROM (SELECT *, greatest(coalesce(frequency * 1e7, 20), people, 1) AS size FROM totals
          WHERE NOT is_count AND country_code IS NOT NULL)
    JOIN units USING (name_key) GROUP BY unit, country_code, source_id, origin
), web AS (
    SELECT unit, spread.country_code, _na_sum(bearers * male_share) / _na_sum(bearers) AS male_share,
        _na_sum(bearers) AS bearers
    FROM name_totals JOIN given_name_spread AS spread USING (name_key) JOIN units USING (name_key)
    WHERE source_id = 'names_dataset' AND bearers > 0 GROUP BY ALL
)
SELECT unit, country_code, 'count' AS channel, male_share, sqrt(people) AS mass, people, people AS bearers FROM counted
UNION ALL
SELECT unit, country_code, 'listing', male_share, ln(1 + bearers) / 3, people, bearers FROM listed
UNION ALL
SELECT unit, country_code, 'web', male_share, bearers / total * ln(1 + total) / 2, 0, bearers
FROM web JOIN (SELECT unit, _na_sum(bearers) AS total FROM web GROUP BY ALL) USING (unit)
UNION ALL
SELECT unit, NULL, 'other', male_share, 1, 0, 1 FROM name_totals JOIN units USING (name_key)
WHERE country_code IS NULL AND kind IN ('share', 'label') AND source_id <> 'names_dataset';

-- The sums are taken a slice of the names at a time: all at once, their running totals would not fit in memory.
CREATE MACRO pooled(slice, slices) AS TABLE
WITH placed AS (
    SELECT statements.*, unnest(CASE WHEN culture IS NULL THEN [''] ELSE ['', culture, country_code] END) AS place
    FROM statements LEFT JOIN countries USING (country_code) WHERE hash(unit) % slices = slice
)
SELECT unit, place,
    coalesce(_na_sum(CASE channel WHEN 'count' THEN mass END), 0) AS count_mass,
    coalesce(_na_sum(CASE channel WHEN 'count' THEN mass * male_share END), 0) AS count_male,
    coalesce(_na_sum(CASE channel WHEN 'listing' THEN mass END), 0) AS listing_mass,
    coalesce(_na_sum(CASE channel WHEN 'listing' THEN mass * male_share END), 0) AS listing_male,
    coalesce(_na_sum(CASE channel WHEN 'web' THEN mass END), 0) AS web_mass,
    coalesce(_na_sum(CASE channel WHEN 'web' THEN mass * male_share END), 0) AS web_male,
    coalesce(_na_sum(CASE channel WHEN 'other' THEN mass END), 0) AS other_mass,
    coalesce(_na_sum(CASE channel WHEN 'other' THEN mass * male_share END), 0) AS other_male,
    coalesce(_na_sum(CASE channel WHEN 'web' THEN bearers END), 0) AS web_bearers,
    _na_sum(people) AS people, _na_sum(bearers) AS bearers
FROM placed GROUP BY ALL;
