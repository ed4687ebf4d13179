-- Spellings that differ only in separators share their evidence, so "mari a" would pass for millions of Marias.
WITH splits AS (
    SELECT *, split_of(name_key) AS split FROM spelling_uses
), wholes AS (
    SELECT folded_key, _na_sum(bearers) AS all_bearers, _na_sum(if(is_romanised, bearers, 0)) AS romanised
    FROM splits GROUP BY ALL HAVING sum(people) > 0
), rare AS (
    SELECT split FROM splits JOIN wholes USING (folded_key) WHERE split <> folded_key
    GROUP BY split, all_bearers, romanised
    HAVING _na_sum(bearers) < {{rarest_split}} * all_bearers
        -- Min-jun is as good a spelling as the Minjun that we make of 민준.
        AND NOT (romanised > all_bearers / 2 AND len(string_split(split, ' ')) = 2
                 AND _na_is_syllable(split_part(split, ' ', 1)) AND _na_is_syllable(split_part(split, ' ', 2)))
)
SELECT DISTINCT name_key FROM splits SEMI JOIN rare USING (split)
