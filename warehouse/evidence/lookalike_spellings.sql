-- Brazil's Josemaria is mostly a woman, and says nothing of a José Maria there. A country's head counts are of another
-- name if they have only the joined spelling, and its sex is opposite to that of the people who write a separator.
WITH uses AS (
    SELECT *, split_of(name_key) AS split, contains(split, ' ') AS is_split FROM spelling_uses WHERE bearers > 0
), splits AS (
    SELECT folded_key, split, list(DISTINCT name_key) AS names,
        _na_sum(bearers * male_share) / _na_sum(bearers) AS male_share
    FROM uses WHERE is_split GROUP BY ALL HAVING _na_sum(bearers) >= {{fewest_split}}
), worldwide AS (
    SELECT folded_key, _na_sum(bearers * male_share) / _na_sum(bearers) AS male_share
    FROM uses SEMI JOIN splits USING (folded_key) GROUP BY ALL
), joined AS (
    SELECT folded_key, country_code, _na_sum(people * male_share) / _na_sum(people) AS male_share
    FROM uses SEMI JOIN splits USING (folded_key) JOIN countries USING (country_code)
    WHERE source_id <> 'names_dataset' AND NOT joins_syllables AND country_code <> '{{drops_separators}}'
    GROUP BY ALL HAVING sum(people) > 0 AND NOT bool_or(is_split OR is_romanised)
)
SELECT name_key, country_code
FROM (
    SELECT unnest(names) AS name_key, country_code
    FROM splits JOIN joined USING (folded_key) JOIN worldwide USING (folded_key)
    WHERE abs(splits.male_share - joined.male_share) > {{opposite_gap}}
        -- The worldwide answer will stand in, so it must be of the right sex itself.
        AND abs(splits.male_share - worldwide.male_share) <= {{widest_gap}}
) ANTI JOIN stray_spellings USING (name_key)
