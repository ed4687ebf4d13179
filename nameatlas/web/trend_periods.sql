-- The countries and periods of a name's trend: those with the most births, and the country that was asked for.
-- Where that country lists no births of the name by year, it takes the periods of the others.
WITH spellings AS (
    SELECT '{{given_name}}' AS name_key, NULL AS only_source
    UNION ALL
    SELECT spelling, source_id FROM pooled_spellings WHERE name_key = '{{given_name}}' AND relation <> 'lookalike'
), periods AS (
    SELECT country_code, birth_year // {{period}} * {{period}} AS birth_year,
        sum(coalesce(male_count, 0) + coalesce(female_count, 0)) AS births
    FROM evidence JOIN spellings USING (name_key)
    WHERE birth_year IS NOT NULL AND country_code IS NOT NULL AND coalesce(only_source, source_id) = source_id
    GROUP BY ALL
), largest AS (
    SELECT country_code, sum(births) AS total FROM periods GROUP BY country_code
    ORDER BY country_code <> '{{asked}}', total DESC, country_code LIMIT {{most_countries}}
), shown AS (
    SELECT country_code, birth_year, total, true AS has_births FROM periods JOIN largest USING (country_code)
), with_asked AS (
    FROM shown
    UNION
    SELECT '{{asked}}', birth_year, 0, false FROM shown WHERE '{{asked}}' NOT IN (SELECT country_code FROM largest)
)
SELECT country_code AS country, birth_year, countries.country AS place, has_births
FROM with_asked JOIN countries USING (country_code)
ORDER BY country_code <> '{{asked}}', total DESC, country_code, birth_year
