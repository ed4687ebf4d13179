-- A register is a source that counts heads. Reads source_evidence. Leaves head_counts and register_ranks.

CREATE TEMP TABLE head_counts AS
WITH counts AS NOT MATERIALIZED (
    FROM source_evidence WHERE kind IN ('births', 'residents') AND country_code IS NOT NULL
), last_years AS (
    SELECT source_id, max(birth_year) AS last_year FROM counts GROUP BY ALL
)
SELECT name_key, source_id, country_code,
    coalesce(sum(male_count), 0)::BIGINT AS male,
    coalesce(sum(female_count), 0)::BIGINT AS female,
    sum(if(birth_year > last_year - {{recent_years}}, male_count, 0))::BIGINT AS recent_male,
    sum(if(birth_year > last_year - {{recent_years}}, female_count, 0))::BIGINT AS recent_female
FROM counts JOIN last_years USING (source_id) GROUP BY ALL;

-- Each register gives a list for each sex, and another for its recent births.
CREATE TEMP TABLE register_ranks AS
WITH lists AS (
    UNPIVOT head_counts ON male, female, recent_male, recent_female INTO NAME people VALUE bearers
)
SELECT name_key, country_code, source_id || ' ' || people AS list, bearers,
    rank() OVER (PARTITION BY country_code, source_id, people ORDER BY bearers DESC)
        / if(people LIKE 'recent%', {{recent_boost}}, 1) AS rank
FROM lists WHERE bearers >= {{fewest_ranked}} QUALIFY rank <= {{worst_rank}};
