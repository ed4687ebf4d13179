-- What the pooling sees of a name in a country. Evidence comes from the country, the rest of its culture, and
-- the rest of the world. The country's own head counts are kept out, so that they can be the target.
-- `Questions` supplies chosen_names, all_evidence and places.

CREATE MACRO share_of(male, mass) AS
    CASE WHEN mass > 0.05 AND male IS NOT NULL THEN least(greatest(male / mass, 0), 1) END;

-- A rough answer for the names that another leans on: its plain spelling, and its first and last words.
CREATE TEMP VIEW rough_answers AS
SELECT unit, place, count_mass + 2 * listing_mass + 2 * web_mass + other_mass AS mass,
    count_male + 2 * listing_male + 2 * web_male + other_male AS male
FROM all_evidence;
CREATE MACRO rough_odds(male, mass) AS
    CASE WHEN mass > 0.5 THEN ln((greatest(male, 0) + 0.5) / (greatest(mass - male, 0) + 0.5)) END;

CREATE TEMP TABLE asked_names AS
SELECT *, _na_joined(name_key) AS unit, nullif(folded_key, unit) AS plain, string_split(spelling, ' ') AS words,
    CASE WHEN len(words) > 1 THEN words[1] END AS first_word,
    CASE WHEN len(words) > 1 THEN words[-1] END AS last_word
FROM chosen_names;

-- names-dataset has one share for all countries. Taking out the cultures whose mix is known from other evidence leaves
-- the mix of the rest: if Andrea is half male, and female wherever it was counted, it is male elsewhere.
CREATE TEMP TABLE place_sums AS
SELECT *, CASE WHEN count_mass + listing_mass > 1 THEN web_bearers ELSE 0 END AS explained_bearers,
    explained_bearers * coalesce(share_of(count_male + listing_male, count_mass + listing_mass), 0) AS explained_men
FROM all_evidence SEMI JOIN asked_names USING (unit);

CREATE TEMP TABLE leaned_on AS
FROM rough_answers SEMI JOIN (
    SELECT unnest([unit, plain, first_word, last_word]) AS unit FROM asked_names
        WHERE plain IS NOT NULL OR len(words) > 1
) USING (unit) WHERE length(place) <> 2;

CREATE TEMP TABLE name_facts AS
WITH worldwide AS (FROM leaned_on WHERE place = ''), explained AS (
    SELECT unit, round(_na_sum(explained_bearers), 2) AS explained_bearers, round(_na_sum(explained_men), 2) AS explained_men
    FROM place_sums WHERE length(place) > 2 GROUP BY ALL
)
SELECT name_key, name_id, asked.unit, first_word, len(words) AS word_count, length(asked.unit) AS letter_count,
    ngram_odds,
    rough_odds(plain.male - own.male, plain.mass - own.mass) AS plain_odds,
    rough_odds(head.male, head.mass) AS first_word_odds,
    rough_odds(tail.male, tail.mass) AS last_word_odds,
    coalesce(explained.explained_bearers, 0) AS explained_bearers,
    coalesce(explained.explained_men, 0) AS explained_men,
    world.* EXCLUDE (unit, place, explained_bearers, explained_men)
FROM asked_names AS asked
JOIN (FROM place_sums WHERE place = '') AS world USING (unit)
LEFT JOIN explained USING (unit)
LEFT JOIN worldwide AS own ON own.unit = asked.unit
LEFT JOIN worldwide AS plain ON plain.unit = asked.plain
LEFT JOIN worldwide AS head ON head.unit = first_word
LEFT JOIN worldwide AS tail ON tail.unit = last_word;

-- `questions` has name_key, country_code, net_odds and hides_web, which is set where that share is the target.
CREATE MACRO pooling_features(questions) AS TABLE (
    SELECT question.*, name_id, word_count, letter_count, ngram_odds, plain_odds, last_word_odds, world.web_bearers,
        coalesce(joins_syllables, false) AS joins_syllables,
        coalesce(rough_odds(head.male, head.mass), first_word_odds) AS first_word_odds,
        world.count_mass - coalesce(near.count_mass, 0) AS far_count_mass,
        share_of(world.count_male - coalesce(near.count_male, 0), far_count_mass) AS far_count_share,
        coalesce(near.count_mass, 0) - coalesce(own.count_mass, 0) AS near_count_mass,
        share_of(near.count_male - coalesce(own.count_male, 0), near_count_mass) AS near_count_share,
        world.listing_mass - coalesce(near.listing_mass, 0) AS far_listing_mass,
        share_of(world.listing_male - coalesce(near.listing_male, 0), far_listing_mass) AS far_listing_share,
        coalesce(near.listing_mass, 0) - coalesce(own.listing_mass, 0) AS near_listing_mass,
        share_of(near.listing_male - coalesce(own.listing_male, 0), near_listing_mass) AS near_listing_share,
        coalesce(own.listing_mass, 0) AS own_listing_mass,
        share_of(own.listing_male, own.listing_mass) AS own_listing_share,
        CASE WHEN NOT hides_web THEN share_of(world.web_male, world.web_mass) END AS web_share,
        CASE WHEN hides_web THEN 0 ELSE world.web_mass END AS web_weight,
        coalesce(near.web_bearers / nullif(world.web_bearers, 0), 0) AS web_near_part,
        coalesce(own.web_bearers / nullif(world.web_bearers, 0), 0) AS web_own_part,
        world.web_bearers - world.explained_bearers + coalesce(near.explained_bearers, 0) AS unexplained_bearers,
        CASE WHEN unexplained_bearers > world.web_bearers / 10 THEN share_of(
            web_share * world.web_bearers - world.explained_men + coalesce(near.explained_men, 0),
            unexplained_bearers) END AS unexplained_share,
        CASE WHEN unexplained_bearers > 0.05
             THEN coalesce(near.web_bearers, 0) / unexplained_bearers END AS unexplained_near_part,
        share_of(world.other_male, world.other_mass) AS other_share,
        coalesce(own.count_mass, 0) ** 2 AS own_people,
        coalesce(share_of(own.count_male, own.count_mass), 0) AS own_share,
        coalesce(own.count_mass + own.listing_mass > 0, false) AS has_own_evidence,
        if(has_own_evidence, own.people, world.people) AS evidence_count,
        coalesce(own.bearers, 0) AS own_bearers
    FROM query_table(questions) AS question
    JOIN name_facts AS world USING (name_key)
    LEFT JOIN places USING (country_code)
    LEFT JOIN place_sums AS near ON near.unit = world.unit AND near.place = culture
    LEFT JOIN place_sums AS own ON own.unit = world.unit AND own.place = country_code AND length(own.place) = 2
    LEFT JOIN leaned_on AS head ON head.unit = first_word AND head.place = culture
);
