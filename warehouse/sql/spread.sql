-- names-dataset has ranks but no counts. By Zipf's law a rank implies a number of bearers in that country, and so,
-- with the country's share, a worldwide total. Small countries flatter a name, so the least total is the best guess.
WITH keyed AS (
    SELECT name_key(name) AS name_key, country_code, max(country_share) AS country_share,
        coalesce(min(rank), 20000) AS rank  -- no list is ranked further than that
    FROM {{table}} WHERE country_share > 0 GROUP BY ALL
), totals AS (
    SELECT name_key, min(1e6 / rank / country_share) AS total FROM keyed GROUP BY ALL
)
SELECT keyed.*, round(total * country_share, 2) AS bearers FROM keyed JOIN totals USING (name_key)
