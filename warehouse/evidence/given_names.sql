-- A private list may hold whole names, and only the given name may go further.
-- Reads private_rows, published_rows, source_evidence and the two spreads. Leaves private_given_names, as raw rows.

CREATE TEMP TABLE cells AS
SELECT *, name_key(name) AS name_key, regexp_extract_all(name_key, '[^ ,.]+') AS words FROM private_rows;

CREATE TEMP TABLE known_words AS
WITH asked AS (
    SELECT DISTINCT unnest([name_key, words[1], words[-1]]) AS name_key FROM cells
), uses AS (
    SELECT name_key, coalesce(male_count, 0) + coalesce(female_count, 0) AS counted, greatest(counted, 1) AS as_given
    FROM source_evidence SEMI JOIN asked USING (name_key)
    UNION ALL BY NAME
    SELECT name_key(name) AS name_key, coalesce(count, 1) AS as_given FROM published_rows
    UNION ALL BY NAME
    SELECT name_key, bearers AS as_given FROM given_name_spread SEMI JOIN asked USING (name_key)
    UNION ALL BY NAME
    SELECT name_key, bearers AS as_family FROM family_name_spread SEMI JOIN asked USING (name_key)
)
SELECT name_key, coalesce(sum(counted), 0) AS counted,
    ln(1 + coalesce(_na_sum(as_given), 0)) - ln(1 + coalesce(_na_sum(as_family), 0)) AS given_odds
FROM uses GROUP BY ALL;

CREATE TEMP VIEW private_given_names AS
WITH weighed AS (
    SELECT cells.*, coalesce(head.given_odds, 0) AS first_odds, coalesce(tail.given_odds, 0) AS last_odds,
        -- Han and Hangul put no space after the family name. Maria Carmen has one, but the registers know her.
        (len(words) > 1 OR regexp_full_match(cells.name_key, '[\p{Han}\p{Hangul}]{3,}'))
            AND coalesce(whole.counted, 0) < {{fewest_counted}}
            AND NOT regexp_matches(cells.name_key, '[@\d]') AS is_whole_name
    FROM cells
    LEFT JOIN known_words AS whole ON whole.name_key = cells.name_key
    LEFT JOIN known_words AS head ON head.name_key = words[1]
    LEFT JOIN known_words AS tail ON tail.name_key = words[-1]
), ordered AS (
    -- A list writes each country's names one way. Each name has a vote, which a comma decides where the words don't.
    SELECT *, sum(coalesce(nullif(sign(last_odds - first_odds), 0), contains(name_key, ',')::INT))
        FILTER (is_whole_name) OVER (PARTITION BY source_id, country) AS order_votes,
        order_votes > 0 AS is_family_first
    FROM weighed
    -- One person in several rows is one bearer.
    QUALIFY count IS NOT NULL OR NOT is_whole_name
        OR row_number() OVER (PARTITION BY source_id, name_key, sex, country) = 1
), split AS (
    SELECT *, if(is_family_first, words[-1], words[1]) AS given_name,
        if(is_family_first, last_odds, first_odds) AS own_odds, if(is_family_first, first_odds, last_odds) AS other_odds
    FROM ordered
)
SELECT source_id, sex, country, birth_year, if(has_counts, count, 1) AS count,
    CASE WHEN NOT is_whole_name THEN name
         WHEN len(words) = 1 OR contains(name_key, given_name || '.') THEN NULL  -- unspaced, or a title or an initial
         WHEN own_odds > 0 THEN given_name
         -- A word that nobody knows may be a family's: if it mostly stands opposite given names or, where no name
         -- has voted on the order, if both sexes bear it.
         WHEN own_odds = 0 AND avg((other_odds > 0)::INT) OVER namesakes < 0.5
             AND (order_votes <> 0 OR min(sex) OVER namesakes = max(sex) OVER namesakes) THEN given_name END AS name
FROM split WINDOW namesakes AS (PARTITION BY source_id, given_name);
