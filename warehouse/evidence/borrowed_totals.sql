-- Many registers print no accents, so their MARIA is all that they say of María.
WITH uses AS (
    SELECT spelling_uses.*, culture, _na_joined(name_key) AS unit, unit <> folded_key AS has_accents
    FROM spelling_uses JOIN countries USING (country_code) WHERE NOT is_romanised AND bearers > 0
), plain_lists AS (
    SELECT source_id, origin, country_code FROM uses WHERE kind IN ('births', 'residents')
    GROUP BY ALL HAVING sum(people * has_accents::INT) < {{stray_accents}} * sum(people)
), accented AS MATERIALIZED (
    FROM uses SEMI JOIN (FROM uses WHERE has_accents) USING (folded_key)
), by_culture AS (
    SELECT unit, folded_key, culture, has_accents, _na_sum(bearers) AS own_bearers,
        _na_sum(bearers * male_share) / own_bearers AS usual_male_share,
        own_bearers / sum(_na_exact(own_bearers)) OVER (PARTITION BY folded_key, culture) AS part,
        sum(_na_exact(own_bearers)) OVER (PARTITION BY unit)
            / sum(_na_exact(own_bearers)) OVER (PARTITION BY folded_key) AS world_part
    FROM accented ANTI JOIN plain_lists USING (source_id, origin, country_code)
    GROUP BY unit, folded_key, culture, has_accents
), usual AS (
    -- Only an accent that is usual in the culture, by the sources that print accents: Jóhn gets nobody's Johns.
    FROM by_culture WHERE has_accents AND own_bearers >= {{fewest_accented}}
        AND part >= {{rarest_accent}} AND world_part >= {{rarest_in_the_world}}
)
SELECT usual.unit, name_key AS spelling, source_id, kind, origin, country_code, male_share, people
FROM accented SEMI JOIN plain_lists USING (source_id, origin, country_code) JOIN usual USING (folded_key, culture)
-- Where the accent changes the sex, it makes another name: Julià is not Julia.
WHERE NOT accented.has_accents AND abs(male_share - usual_male_share) <= {{widest_gap}}
