-- The listed words, less those that the data shows to be names. `word` is in lower case, without dots.
WITH borne AS (
    SELECT listed_words.* REPLACE (replace(lower(nfc_normalize(listed_words.word)), '.', '') AS word),
        coalesce(counted_bearers, 0) AS counted, coalesce(greatest(family_bearers, given_bearers), 0) AS bearers,
        coalesce(is_listed_family, false) AS is_listed_family
    FROM listed_words LEFT JOIN _na_words ON _na_words.word = folded_key(name_key(listed_words.word))
), judged AS (
    SELECT word, replacement, is_certain,
        counted < {{rare_name}} AND bearers < {{rare_on_the_web}} AND NOT is_listed_family AS is_no_name,
        CASE WHEN role = 'organisation' AND (is_listed_family OR counted >= {{usual_name}})
             THEN least(weight, {{half_an_organisation}})
             ELSE weight END AS weight,
        CASE WHEN is_certain OR role = 'particle' THEN role
             WHEN role = 'title' AND counted < {{usual_name}} AND bearers < {{common_on_the_web}} THEN role
             WHEN role = 'title' AND counted < {{common_name}} THEN 'title or name'
             WHEN role = 'job' AND counted < {{usual_name}} THEN role
             WHEN role IN ('degree', 'suffix') AND (is_no_name OR NOT regexp_matches(word, '[aeiouy]')) THEN role
             WHEN role = 'legal form' AND is_no_name AND length(word) > 2 THEN role
             WHEN role = 'legal form' AND length(word) > 1 THEN 'dotted legal form'
             -- Without lists of family names, every Baker would be taken for a trade.
             WHEN role = 'dictionary word' AND is_no_name
                 AND (SELECT count(*) FROM _na_words WHERE family_bearers > 0) >= {{enough_family_names}} THEN role
             END AS role
    FROM borne WHERE word <> '' AND NOT contains(word, ' ')
)
SELECT word, role, arg_max(weight, (is_certain, weight)) AS weight,
    arg_max(replacement, (is_certain, weight)) AS replacement,
    role NOT IN ('job', 'street', 'abbreviation', 'dotted legal form', 'short and') AS needs_cleaning
FROM judged WHERE role IS NOT NULL GROUP BY ALL
UNION ALL
-- Names that could pass for initials.
SELECT word, 'short family name', 0, NULL, false FROM _na_words
WHERE length(word) BETWEEN 2 AND 3 AND family_bearers >= {{common_short_family}} AND family_odds > -1
    AND (regexp_matches(word, '[aeiouy]') AND (home_id IS NOT NULL OR is_listed_family) OR word IN ('ng', 'lv'))
    -- The web's AB and ER are initials themselves. Ba and Oh are not.
    AND (length(word) = 3 OR regexp_matches(word, '^[^aeiou]') OR _na_is_syllable(word))
UNION ALL
SELECT word, 'short given name', 0, NULL, false FROM _na_words
WHERE regexp_matches(word, '[aeiouy]') AND CASE length(word)
    WHEN 2 THEN counted_bearers >= {{usual_name}} OR _na_is_syllable(word) AND given_bearers >= {{any_syllable}}
    WHEN 3 THEN given_bearers + family_bearers >= {{any_listed_family}} END
