-- names-dataset counts Facebook's users, and in some countries seven in ten of those are men. A name's odds are
-- divided by those of the countries where it is borne, as head counts are weighted by their list's mix.
WITH web AS MATERIALIZED (
    SELECT name_key, spread.country_code, bearers, male_share
    FROM uneven_totals JOIN given_name_spread AS spread USING (name_key)
    WHERE source_id = 'names_dataset' AND bearers > 0
), mixes AS (
    SELECT country_code, _na_logit(_na_sum(bearers * male_share) / _na_sum(bearers)) AS log_odds FROM web GROUP BY ALL
), names AS (
    SELECT name_key, 'names_dataset' AS source_id, exp(_na_sum(bearers * log_odds) / _na_sum(bearers)) AS men_per_woman
    FROM web JOIN mixes USING (country_code) GROUP BY ALL
)
SELECT uneven_totals.* REPLACE (
    coalesce(round(male_share / (male_share + men_per_woman * (1 - male_share)), 6), male_share) AS male_share)
FROM uneven_totals LEFT JOIN names USING (name_key, source_id)
