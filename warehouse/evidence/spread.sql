-- names-dataset has ranks but no counts. By Zipf's law a rank implies a number of bearers in that country, and so,
-- with the country's share, a worldwide total. Small countries flatter a name, so a low quantile is the best guess.
WITH totals AS (
    SELECT name, name_key(name) AS name_key, coalesce(quantile_disc(1e6 / rank / country_share, 0.2), 50) AS total
    FROM {{table}} WHERE country_share > 0 GROUP BY name
), keyed AS (
    SELECT name_key, country_code, round(_na_sum(total * country_share), 2) AS bearers,
        coalesce(min(rank), 20000) AS rank  -- no list is ranked further than that
    FROM {{table}} JOIN totals USING (name) WHERE country_share > 0 GROUP BY ALL
), sums AS (
    SELECT name_key, _na_sum(bearers) AS total FROM keyed GROUP BY ALL
)
SELECT keyed.*, round(bearers / total, 4) AS country_share FROM keyed JOIN sums USING (name_key)
