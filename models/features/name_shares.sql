-- How the chosen names are spread over the countries and the sexes. Leaves country_shares and described_names.
-- The web and the registers each weigh by how popular they find the name: the web's adults know little of Isla, and
-- the registers little of Siti.

CREATE TEMP TABLE source_weights AS
WITH ranks AS (
    SELECT name_key, popularity_rank, 'web' AS source, coalesce(web_rank, popularity_rank) AS rank FROM chosen_names
    UNION ALL
    SELECT name_key, popularity_rank, 'registers', register_rank FROM chosen_names WHERE register_rank IS NOT NULL
)
SELECT *, min(rank) OVER (PARTITION BY name_key) / rank AS weight FROM ranks;

CREATE TEMP TABLE counted_bearers AS
WITH respelt AS (
    SELECT coalesce(usual_key, name_key) AS name_key, country_code, male, female
    FROM head_counts LEFT JOIN usual_spellings USING (name_key, country_code)
)
SELECT name_key, country_code, sum(male) AS male, sum(male + female) AS people
FROM respelt SEMI JOIN chosen_names USING (name_key) WHERE male + female > 0 GROUP BY ALL;

CREATE TEMP TABLE country_shares AS
WITH stated AS (
    SELECT name_key, 'web' AS source, country_code, country_share AS share FROM given_name_spread
    UNION ALL
    SELECT name_key, 'registers', country_code, people / sum(people) OVER (PARTITION BY name_key) FROM counted_bearers
), weighed AS (
    SELECT popularity_rank, country_code, _na_sum(weight * share) AS amount
    FROM stated JOIN source_weights USING (name_key, source) GROUP BY ALL
)
SELECT popularity_rank, country_code,
    amount / sum(_na_exact(amount)) OVER (PARTITION BY popularity_rank)::DOUBLE AS country_share
FROM weighed;

CREATE TEMP VIEW described_names AS
WITH stated AS (
    SELECT name_key, 'web' AS source, coalesce(sum(share) FILTER (sex = 'M'), 0) AS male
    FROM raw_names_dataset JOIN chosen_names USING (name) WHERE sex IN ('M', 'F') GROUP BY ALL
    UNION ALL
    SELECT name_key, 'registers', sum(male) / sum(people) FROM counted_bearers GROUP BY ALL
), sexes AS (
    SELECT popularity_rank, round(weighted_avg(male, weight), 4) AS male
    FROM stated JOIN source_weights USING (name_key, source) GROUP BY ALL
), top_countries AS (
    SELECT popularity_rank, first(country_code ORDER BY country_share DESC, country_code) AS top_country_code
    FROM country_shares GROUP BY ALL
)
SELECT name, name_key, popularity_rank, top_country_code, coalesce(male, 0) AS male_share,
    coalesce(1 - male, 0) AS female_share
FROM chosen_names JOIN top_countries USING (popularity_rank) LEFT JOIN sexes USING (popularity_rank);
