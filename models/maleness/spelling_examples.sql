WITH homes AS (
    SELECT name_key, arg_max(country_code, (country_share, country_code)) AS home FROM given_name_spread GROUP BY ALL
), offered AS (
    SELECT name_key, country_code, coalesce(count_maleness, source_maleness) AS target, 1 + ln(1 + people) / 4 AS trust
    FROM training_set WHERE country_code IS NOT NULL
    UNION ALL
    SELECT name_key, home, male_share, 1.5 FROM name_totals JOIN homes USING (name_key)
        WHERE source_id = 'names_dataset'
    UNION ALL
    SELECT name_key, country_code, male_share, 1 + ln(1 + people + coalesce(frequency * 1e6, 0)) / 4
        FROM romanised_totals
    UNION ALL (
        -- The millions of names that only a compilation has are noisy and from two countries: a sample is enough.
        SELECT name_key, NULL, source_maleness, 0.7 FROM training_set ANTI JOIN homes USING (name_key)
        WHERE country_code IS NULL ORDER BY _na_hash(name_key) LIMIT 300000)
), spelt AS (
    SELECT _na_spelling(name_key, coalesce(joins_syllables, false)) AS spelling, country_code, culture,
        min(fold) AS fold, round(_na_sum(target * trust) / _na_sum(trust), 4) AS target, max(trust) AS trust
    FROM offered JOIN names USING (name_key) LEFT JOIN countries USING (country_code)
    WHERE NOT held_out GROUP BY ALL
), weighed AS (
    SELECT *, (sum(_na_exact(trust * target)) OVER country)::DOUBLE AS male,
        (sum(_na_exact(trust * (1 - target))) OVER country)::DOUBLE AS female,
        least(greatest(pow(50000 / count(*) OVER (PARTITION BY culture), 0.3), 0.6), 2) AS lift
    FROM spelt WINDOW country AS (PARTITION BY country_code)
)
SELECT *, round(0.6 * trust * lift * (male + female + 20) / 2 * (target / (male + 10) + (1 - target) / (female + 10)),
    3) AS weight
FROM weighed
