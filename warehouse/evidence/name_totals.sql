-- A cell below the list's floor is hidden, not zero. It is expected to hold what the name's overall mix suggests,
-- and never more than half of what could hide there. So 5 girls a year for 30 years hide half a boy, not 60.
WITH summed AS (
    SELECT name_key, source_id, kind, origin, country_code,
        sum(male) AS men, sum(female) AS women,
        _na_sum(male * male_weight) AS even_men, _na_sum(female * female_weight) AS even_women,
        any_value((floors.suppression_floor - 1) / 2) AS hideable,
        least(coalesce(sum(female) FILTER (male = 0), 0) * (men + 0.25) / (women + 1),
              count(*) FILTER (male = 0) * hideable) AS hidden_men,
        least(coalesce(sum(male) FILTER (female = 0), 0) * (women + 0.25) / (men + 1),
              count(*) FILTER (female = 0) * hideable) AS hidden_women
    FROM balanced_counts JOIN floors USING (source_id)
    GROUP BY name_key, source_id, kind, origin, country_code
), scraped AS (
    -- No country has so many given names. These were gathered from the web, and the country says where, not whose.
    SELECT source_id, origin, country_code, true AS is_scraped FROM evidence
    WHERE kind = 'share' AND country_code IS NOT NULL GROUP BY ALL HAVING count(*) > {{most_listed}}
)
SELECT name_key, source_id, kind, origin, country_code,
    round((even_men + hidden_men) / (even_men + hidden_men + even_women + hidden_women), 6) AS male_share,
    men / (men + women) AS recorded_share, men + women AS people, NULL AS frequency
FROM summed WHERE men + women > 0
UNION ALL
SELECT name_key, source_id, kind, origin, CASE WHEN is_scraped IS NULL THEN country_code END,
    _na_sum(male_share) / count(*) AS mean_share, mean_share,
    sum(coalesce(male_count, 0) + coalesce(female_count, 0)), max(frequency)
FROM evidence LEFT JOIN scraped USING (source_id, origin, country_code) WHERE kind IN ('share', 'label') GROUP BY ALL
