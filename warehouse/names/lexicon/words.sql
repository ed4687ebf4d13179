-- How each word is used: as a given or a family name, and where its family is at home.
-- Bearers are rough, and on the scale of `names-dataset`, where a country's commonest name has about a million.
WITH counted AS (
    -- Given names by every source but `names-dataset`: in the world, and in each culture.
    SELECT unit AS word, place, bearers - web_bearers AS bearers FROM pooled_evidence
    WHERE length(place) <> 2 AND bearers - web_bearers >= {{least_counted}}
), ranked AS (
    -- Rank tells where a name is at home; share alone would send every Kim to the United States.
    SELECT folded_key(name_key) AS word, is_family, culture, any_value(swaps_fields) AS swaps_fields,
        _na_sum(bearers) AS bearers, _na_sum({{commonest}} * country_share / rank) AS prominence,
        arg_max(country_id, (round(country_share / sqrt(rank), 9), country_id)) AS country_id,
        min(rank) FILTER (joins_syllables) AS eastern_rank
    FROM (SELECT *, false AS is_family FROM given_name_spread UNION ALL SELECT *, true FROM family_name_spread)
    JOIN countries USING (country_code) WHERE NOT contains(name_key, ' ') GROUP BY ALL
), on_the_web AS (
    SELECT ranked.word, is_family, min(eastern_rank) AS eastern_rank,
        _na_sum(ranked.bearers * CASE WHEN is_family AND swaps_fields AND counted.bearers >= {{surely_given}}
                                      THEN {{left_unswapped}} ELSE 1 END) AS bearers,
        arg_max(country_id, (prominence, country_id)) AS home_id, max(prominence) / _na_sum(prominence) AS home_share
    FROM ranked LEFT JOIN counted ON counted.word = ranked.word AND counted.place = culture GROUP BY ALL
), listed AS (
    SELECT folded_key(name_key) AS word, arg_min(country_id, (rank, country_id)) FILTER (puts_family_first) AS home_id,
        max(CASE WHEN puts_family_first THEN {{commonest}} ELSE {{commonest_in_one_list}} END / rank) AS bearers
    FROM listed_family_names LEFT JOIN countries USING (country_code) WHERE NOT contains(name_key, ' ') GROUP BY ALL
), borne AS (
    SELECT word, listed.word IS NOT NULL AS is_listed_family, coalesce(counted.bearers, 0) AS counted_bearers,
        greatest(
            given.bearers * CASE WHEN counted.bearers >= {{attested}} THEN 1 ELSE {{unattested_part}} END,
            least(counted.bearers / 2, {{counted_scale}} * sqrt(counted.bearers)),
            CASE WHEN _na_is_syllable(word) AND coalesce(family.eastern_rank, listed.home_id) IS NOT NULL
                 THEN {{any_syllable}} END,
            0) AS given_bearers,
        greatest(
            (family.bearers - {{stray_part}} * coalesce(given.bearers, 0))
                * CASE WHEN listed.word IS NULL AND counted.bearers >= {{surely_given}} THEN {{unattested_part}}
                       ELSE 1 END,
            CASE WHEN listed.word IS NOT NULL THEN {{any_listed_family}} END,
            listed.bearers, {{commonest}} / pow(family.eastern_rank, 1.5), 0) AS family_bearers,
        -- The web has no list for Vietnam, and none of family names in Han or Hangul.
        listed.home_id = {{VN}} OR listed.home_id IS NOT NULL AND family.word IS NULL AS has_listed_home,
        CASE WHEN has_listed_home THEN listed.home_id WHEN family.home_share > 0.5 THEN family.home_id END AS home_id,
        round({{surest_home}} * CASE WHEN has_listed_home THEN 1 ELSE family.home_share END, 2) AS home_share
    FROM (FROM on_the_web WHERE is_family) AS family
    FULL JOIN (FROM on_the_web WHERE NOT is_family) AS given USING (word)
    FULL JOIN (FROM counted WHERE place = '') AS counted USING (word)
    FULL JOIN listed USING (word)
), weighed AS MATERIALIZED (
    -- Materialised, or the last line's filter would fold every key a second time.
    SELECT *, round(_na_within(ln((family_bearers + {{few}}) / (given_bearers + {{few}})), {{surest_odds}}), 1)
        AS family_odds
    FROM borne WHERE family_bearers + given_bearers >= {{least_bearers}}
)
SELECT _na_hash(word) AS word_hash, weighed.*,
    -- A middle name counts for less than a first, and only as far as it is a given name at all.
    CASE WHEN family_odds < {{middle_name_up_to}} AND maleness IS NOT NULL
         THEN round({{middle_name}} * _na_within(_na_logit(maleness), {{surest_middle_name}})
                    * _na_logistic(2 * ({{middle_name_up_to}} - family_odds)), 1)
         ELSE 0 END AS middle_odds
FROM weighed LEFT JOIN (SELECT name_key AS word, maleness FROM predictions WHERE country_code IS NULL) USING (word)
WHERE word <> ''
