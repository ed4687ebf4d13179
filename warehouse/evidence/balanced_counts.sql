-- Head counts with a weight for each sex that makes the list's men and women equally many: early SSA years are
-- two-thirds women. Years too small to tell take the weights of the whole list; a list of one sex is left alone.
CREATE TEMP VIEW balanced_counts AS
WITH counted AS NOT MATERIALIZED (
    SELECT * EXCLUDE (male_count, female_count), coalesce(male_count, 0) AS male, coalesce(female_count, 0) AS female
    FROM evidence WHERE kind IN ('births', 'residents')
), years AS (
    SELECT source_id, origin, country_code, birth_year, sum(male) AS men, sum(female) AS women,
        sum(men) OVER whole_list AS all_men, sum(women) OVER whole_list AS all_women
    FROM counted GROUP BY source_id, origin, country_code, birth_year
    WINDOW whole_list AS (PARTITION BY source_id, origin, country_code)
), mixes AS (
    SELECT *, CASE WHEN least(men, women) >= 500 THEN men / (men + women)
                   WHEN least(all_men, all_women) > 0 THEN least(greatest(all_men / (all_men + all_women), 0.05), 0.95)
                   ELSE 0.5 END AS male_mix
    FROM years
)
SELECT counted.*, 0.5 / male_mix AS male_weight, 0.5 / (1 - male_mix) AS female_weight
FROM counted JOIN mixes
    ON counted.source_id = mixes.source_id AND counted.origin = mixes.origin
    AND coalesce(counted.country_code, '') = coalesce(mixes.country_code, '')
    AND coalesce(counted.birth_year, 0) = coalesce(mixes.birth_year, 0);
