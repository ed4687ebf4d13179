-- The pooling learns to predict evidence that it is not shown: a country's head counts from everything else, and,
-- for the countries that publish none, the share in names-dataset of a name that is mostly borne there.
WITH spelt AS (
    SELECT unit, min(name_key) AS name_key FROM asked_names GROUP BY ALL
), candidates AS (
    SELECT name_key, own.place AS country_code, hides_web,
        share_of(CASE WHEN hides_web THEN world.web_male ELSE own.count_male END,
                 CASE WHEN hides_web THEN world.web_mass ELSE own.count_mass END) AS target,
        -- People meet common names more often than rare ones, but a few names must not decide everything.
        pow(CASE WHEN hides_web THEN own.web_bearers / 30 ELSE own.count_mass ** 2 END, 0.4) AS importance
    FROM place_sums AS own JOIN spelt USING (unit) JOIN (FROM place_sums WHERE place = '') AS world USING (unit),
        (VALUES (false), (true)) AS choices(hides_web)
    WHERE length(own.place) = 2
        AND CASE WHEN hides_web THEN own.web_bearers > world.web_bearers / 2 AND own.count_mass = 0
            ELSE own.count_mass > 0 END
), weighed AS (
    SELECT *, (sum(_na_exact(importance * target)) OVER country)::DOUBLE + 10 AS male,
        (sum(_na_exact(importance * (1 - target))) OVER country)::DOUBLE + 10 AS female,
        importance * (target / male + (1 - target) / female) * pow(male + female, 0.6) AS unscaled
    FROM candidates WHERE target IS NOT NULL WINDOW country AS (PARTITION BY country_code, hides_web)
)
SELECT name_key, country_code, hides_web, target::FLOAT AS target,
    round(unscaled / avg(_na_exact(unscaled)) OVER (), 4) AS weight
FROM weighed
