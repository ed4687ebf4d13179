WITH votes AS (
    SELECT name_key, country_code, kind, people, male_share,
        -- A label that says "mostly" counts as its letter; figures have to reach 90%.
        CASE WHEN kind = 'label' THEN 0.75 ELSE 0.9 END AS decisive,
        CASE WHEN recorded_share >= decisive THEN 1 WHEN round(1 - recorded_share, 9) >= decisive THEN 0
            ELSE 0.5 END AS vote
    FROM name_totals
), tallied AS (
    SELECT name_key, country_code, avg(vote) AS source_maleness,
        coalesce(sum(people) FILTER (kind = 'births'), 0) AS births,
        _na_sum(CASE WHEN kind = 'births' THEN people * male_share END) / births AS births_maleness,
        coalesce(max(people) FILTER (kind = 'residents'), 0) AS residents,
        arg_max(male_share, (people, male_share)) FILTER (kind = 'residents') AS residents_maleness
    FROM votes GROUP BY ALL
)
-- Births add up. Counts of residents add neither to each other nor to births, so the largest count speaks.
SELECT name_key, country_code, fold, source_maleness,
    round(CASE WHEN births >= residents THEN births_maleness ELSE residents_maleness END, 6) AS count_maleness,
    greatest(births, residents) AS people
FROM tallied JOIN names USING (name_key)
