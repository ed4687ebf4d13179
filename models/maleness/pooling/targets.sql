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
), mixes AS (
    -- The sexes are evened by each list's people, not by its names: women have more names, and evening those
    -- would make every doubtful name lean male.
    SELECT place AS country_code,
        (_na_sum(count_mass * count_male) + 10) / (_na_sum(count_mass ** 2) + 20) AS counted_mix,
        (_na_sum(web_bearers * coalesce(web_male / nullif(web_mass, 0), 0)) + 10) / (_na_sum(web_bearers) + 20) AS web_mix
    FROM all_evidence WHERE length(place) = 2 GROUP BY ALL
), weighed AS (
    SELECT *, if(hides_web, web_mix, counted_mix) AS male_mix,
        (sum(_na_exact(importance)) OVER (PARTITION BY country_code, hides_web))::DOUBLE + 20 AS list_size,
        importance * (target / male_mix + (1 - target) / (1 - male_mix)) / pow(list_size, 0.4) AS unscaled
    FROM candidates JOIN mixes USING (country_code) WHERE target IS NOT NULL
)
SELECT name_key, country_code, hides_web, target::FLOAT AS target,
    round(unscaled / avg(_na_exact(unscaled)) OVER (), 4) AS weight
FROM weighed
