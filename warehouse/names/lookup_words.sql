WITH spread AS NOT MATERIALIZED (
    SELECT name_key AS word, is_family, bearers, rank, country_share, country_code, country_id, culture
    FROM (SELECT *, false AS is_family FROM given_name_spread UNION ALL SELECT *, true FROM family_name_spread)
    JOIN countries USING (country_code) WHERE NOT contains(name_key, ' ')
), by_culture AS (
    -- Rank tells where a name is at home; share alone would send every Kim to the United States.
    SELECT word, is_family, culture, _na_sum(bearers) AS bearers, _na_sum(1e4 * country_share / rank) AS pull, 
        _na_sum(CASE WHEN country_code IN ('CN', 'TW', 'HK', 'MO', 'SG', 'KR', 'JP') THEN 1e6 / rank ELSE 0 END)
            AS in_the_east,
        arg_max(country_id, round(1e9 * country_share / sqrt(rank)) + country_id / 1000) AS country_id
    FROM spread GROUP BY ALL
), by_use AS (
    SELECT word, is_family, _na_sum(bearers) AS bearers,
        _na_sum(in_the_east) AS in_the_east,
        CASE WHEN max(pull) > _na_sum(pull) / 2
             THEN 100 * arg_max(country_id, (pull, country_id)) + round(90 * max(pull) / _na_sum(pull)) END AS home
    FROM by_culture GROUP BY ALL
), counted AS (
    -- The counts and lists of other sources, for the given names that names-dataset lacks.
    SELECT unit AS word, least(max(bearers - web_bearers) / 2, 50 * sqrt(max(bearers - web_bearers))) AS bearers,
        -- Where the family name comes first, many people put their given name in the form's family field.
        bool_or(bearers - web_bearers >= 5000 AND place IN (
            SELECT culture FROM countries WHERE family_first >= -3 AND NOT joins_syllables AND NOT calls_by_last))
                AS is_swapped
    FROM pooled_evidence WHERE bearers - web_bearers >= 100 GROUP BY ALL
), phrases AS (
    SELECT word, bool_or(place = 1) AS starts_phrase, bool_or(place = 2) AS ends_phrase
    FROM (SELECT unnest(string_split(name_key, ' ')) AS word, unnest([1, 2]) AS place
          FROM names WHERE regexp_full_match(name_key, '[^ .]+ [^ .]+') AND name_key < 'ƀ') GROUP BY ALL
), weighed AS (
    SELECT word, coalesce(family.bearers, 0) / CASE WHEN is_swapped THEN 20 ELSE 1 END AS as_family,
        greatest(given.bearers, counted.bearers, 0) AS as_given,
        CASE WHEN listed.word IS NOT NULL THEN 3
             ELSE round(least(greatest(ln((as_family + 40) / (as_given + 40)), -5), 5), 1) END AS family_odds,
        -- In East Asia the commonest family names top the given names too, so those ranks count for less.
        round(ln(1 + coalesce(family.in_the_east, 0) / 200)
              - ln(1 + coalesce(given.in_the_east, 0) / 200) / 3, 1) AS eastern_odds,
        coalesce(100 * listed.country_id + 80, CASE WHEN family_odds > -1 THEN family.home ELSE given.home END) AS home
    FROM (FROM by_use WHERE is_family) AS family FULL JOIN (FROM by_use WHERE NOT is_family) AS given USING (word)
    FULL JOIN counted USING (word)
    LEFT JOIN (FROM listed_homes JOIN countries USING (country_code)) AS listed USING (word)
)
SELECT word, coalesce(family_odds, 0) AS family_odds, coalesce(eastern_odds, 0) AS eastern_odds, home,
    -- A middle name counts for less than a first, and only as far as it is a given name at all.
    CASE WHEN family_odds < -0.5 AND maleness IS NOT NULL
         THEN round(0.7 * least(greatest(_na_logit(maleness), -3), 3) * _na_logistic(-2 * family_odds - 1), 1)
             ELSE 0 END AS middle_odds,
    starts_phrase IS TRUE AS starts_phrase, ends_phrase IS TRUE AS ends_phrase
FROM (FROM weighed WHERE as_family + as_given >= 120) FULL JOIN phrases USING (word)
LEFT JOIN (SELECT name_key AS word, maleness FROM predictions WHERE country_code IS NULL) USING (word)
