-- A name has the evidence of each spelling that counts toward it, and an accented one that of `borrowed_totals` too.
-- Masses grow slowly with size: a thousand Andreas in Spain say little more of Italy than a hundred do.
CREATE TEMP VIEW statements AS
WITH totals AS NOT MATERIALIZED (
    SELECT *, kind IN ('births', 'residents') AS is_count
    FROM (FROM name_totals UNION ALL BY NAME SELECT *, 'romanised' AS origin FROM romanised_totals)
), counted AS (
    -- Births add up across lists. A count of residents adds to nothing, so the largest body of counts speaks.
    SELECT unit, country_code, arg_max(male_share, (people, male_share)) AS male_share, max(people) AS people
    FROM (
        SELECT unit, country_code, _na_sum(people * male_share) / _na_sum(people) AS male_share,
            _na_sum(people) AS people
        FROM (SELECT *, unnest(units_of(name_key)) AS unit FROM totals WHERE is_count
              UNION ALL BY NAME FROM borrowed_totals)
        GROUP BY unit, country_code, CASE kind WHEN 'residents' THEN source_id || origin END
    ) GROUP BY ALL
), listed AS (
    SELECT unit, country_code, source_id, _na_sum(size * male_share) / _na_sum(size) AS male_share,
        _na_sum(size) AS bearers, _na_sum(people) AS people
    FROM (SELECT *, listed_bearers(frequency, people) AS size, unnest(units_of(name_key)) AS unit
          FROM totals WHERE NOT is_count AND country_code IS NOT NULL)
    GROUP BY unit, country_code, source_id, origin
), web AS (
    SELECT unit, spread.country_code, _na_sum(bearers * male_share) / _na_sum(bearers) AS male_share,
        _na_sum(bearers) AS bearers
    FROM (SELECT *, unnest(units_of(name_key)) AS unit FROM name_totals WHERE source_id = 'names_dataset')
    JOIN given_name_spread AS spread USING (name_key) WHERE bearers > 0 GROUP BY ALL
)
SELECT unit, country_code, 'count' AS channel, male_share, sqrt(people) AS mass, people, people AS bearers FROM counted
UNION ALL
SELECT unit, country_code, 'listing', male_share, ln(1 + bearers) / 3 / if(repeats >= {{region_size}}, repeats, 1),
    people, bearers
FROM (SELECT *, count(*) OVER (PARTITION BY unit, source_id, culture, male_share, bearers) AS repeats
      FROM listed JOIN places USING (country_code))
UNION ALL
SELECT unit, country_code, 'web', male_share, bearers / total * ln(1 + total) / 2, 0, bearers
FROM web JOIN (SELECT unit, _na_sum(bearers) AS total FROM web GROUP BY ALL) USING (unit)
UNION ALL
SELECT unnest(units_of(name_key)), NULL, 'other', male_share, 1, 0, 1 FROM name_totals
WHERE country_code IS NULL AND kind IN ('share', 'label') AND source_id <> 'names_dataset';

-- In this order the statements of a name, of a name in a culture and of a name in a country are each one run of rows.
CREATE TEMP VIEW sorted_statements AS
SELECT unit, coalesce(position, 0) AS position, channel::ENUM('count', 'listing', 'web', 'other') AS channel,
    male_share, mass, people, bearers
FROM statements LEFT JOIN places USING (country_code) ORDER BY unit, position;
