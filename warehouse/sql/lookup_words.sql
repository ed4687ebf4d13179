WITH given AS (
    SELECT name_key AS word, sum(bearers) AS bearers FROM given_name_spread GROUP BY ALL
), borne AS (
    -- The counts and lists of other sources, for the given names that names-dataset lacks.
    SELECT unit AS word, bearers - web_bearers AS listed_bearers, bearers FROM pooled_evidence WHERE place = '' AND bearers >= 30
), family AS (
    SELECT name_key AS word, sum(bearers) AS bearers FROM family_name_spread GROUP BY ALL
), family_cultures AS (
    -- Rank tells where a family name is at home; share alone would send every Kim to the United States.
    SELECT name_key AS word, culture, sum(country_share / rank) AS pull,
        arg_max(country_id, (country_share / sqrt(rank), country_id)) AS country_id
    FROM family_name_spread JOIN countries USING (country_code) GROUP BY ALL
), homes AS (
    SELECT word, arg_max(country_id, (pull, country_id)) AS country_id, max(pull) / sum(pull) AS country_share
    FROM family_cultures GROUP BY ALL
), named AS (
    SELECT word, coalesce(family.bearers, 0) AS as_family,
        greatest(coalesce(given.bearers, 0), coalesce(least(listed_bearers, 3000) / 2, 0)) AS as_given,
        least(greatest(ln((as_family + 40) / (as_given + 40)), -5), 5) AS family_odds
    FROM family FULL JOIN given USING (word) FULL JOIN borne USING (word)
    WHERE NOT contains(word, ' ') AND as_family + as_given >= 60
), roles AS (
    -- A listed word that is also a common given name (Prince, Sultan, Ed) stays a name.
    SELECT word, arg_max(role, (certain, role)) AS role, arg_max(marker, (certain, role)) AS marker
    FROM (SELECT * REPLACE (name_key(word) AS word) FROM listed_words) LEFT JOIN borne USING (word) LEFT JOIN named USING (word)
    WHERE certain OR role = 'particle' OR NOT regexp_matches(word, '[aeiouy]|[^a-z]') OR length(word) <= 4 AND role = 'suffix'
        OR coalesce(listed_bearers, 0) < 1500 AND (role = 'title' OR coalesce(family_odds, 0) <= 0.5)
    GROUP BY ALL
)
SELECT word, role, coalesce(marker, 0) AS marker, round(coalesce(family_odds, 0), 2) AS family_odds,
    -- A middle name counts for less than a first, and only as far as it is a given name at all.
    round(coalesce(0.7 * least(greatest(_na_logit(maleness), -3), 3) * _na_logistic(-2 * family_odds - 1), 0), 1) AS middle_odds,
    CASE WHEN country_share >= 0.5 THEN country_id END AS country_id,
    round(coalesce(CASE WHEN country_share >= 0.5 THEN 0.9 * country_share END, 0), 2) AS country_share
FROM named FULL JOIN roles USING (word) LEFT JOIN homes USING (word)
LEFT JOIN (SELECT name_key AS word, maleness FROM predictions WHERE country_code IS NULL) USING (word)
