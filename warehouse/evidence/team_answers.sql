-- A team's bearers update a name's answers as a country's head counts update the pooling's prior.
-- Reads answers, team_totals, pooled_evidence and ngram_weights.

-- The empty place is the world, as in pooled_evidence.
CREATE TEMP TABLE team_sums AS
WITH placed AS (
    SELECT *, greatest(people, 1) AS bearers, unnest(list_distinct(['', country_code])) AS place FROM team_totals
)
SELECT name_key, place, _na_sum(bearers) AS bearers, _na_sum(bearers * male_share) AS men,
    coalesce(sum(people) FILTER (NOT is_published), 0) >= {{fewest_bearers}} AS has_enough_bearers,
    has_enough_bearers OR bool_or(is_published) AS may_show,
    if(has_enough_bearers, sum(people), coalesce(sum(people) FILTER (is_published), 0)) AS shown_people
FROM placed GROUP BY name_key, place;

CREATE TEMP TABLE team_names AS
SELECT name_key, _na_joined(name_key) AS unit, folded_key(name_key) AS folded_key,
    _na_spelling(name_key, false) AS spelling, NULL::VARCHAR AS culture
FROM team_sums WHERE place = '';

CREATE TEMP TABLE earlier AS
SELECT * EXCLUDE (country_code), coalesce(country_code, '') AS place
FROM answers SEMI JOIN (SELECT unnest([name_key, folded_key]) AS name_key FROM team_names) USING (name_key);

WITH asked AS (
    SELECT name_key, place FROM earlier SEMI JOIN team_names USING (name_key)
    UNION
    SELECT name_key, place FROM team_sums WHERE may_show
), pooled AS (
    SELECT unit, place, people, bearers FROM pooled_evidence SEMI JOIN team_names USING (unit)
), priors AS (
    SELECT asked.name_key, asked.place,
        coalesce(own.maleness, world.maleness, plain.maleness, _na_logistic(log_odds)) AS prior,
        if(coalesce(world.maleness, plain.maleness) IS NULL, {{spelling_people}}, {{prior_people}}) AS prior_people,
        coalesce(own.basis = 'country', false) AS had_own_evidence,
        coalesce(own.evidence_count, world.evidence_count, 0) AS earlier_count,
        coalesce(counted_here.people, 0) AS people_here, coalesce(anywhere.bearers, 0) AS bearers_anywhere
    FROM asked JOIN team_names AS names USING (name_key)
    JOIN _na_spelling_odds('team_names', 'ngram_weights') USING (spelling)
    LEFT JOIN earlier AS own ON own.name_key = asked.name_key AND own.place = asked.place
    LEFT JOIN earlier AS world ON world.name_key = asked.name_key AND world.place = ''
    LEFT JOIN earlier AS plain ON plain.name_key = names.folded_key AND plain.place = ''
    LEFT JOIN pooled AS counted_here ON counted_here.unit = names.unit AND counted_here.place = asked.place
    LEFT JOIN pooled AS anywhere ON anywhere.unit = names.unit AND anywhere.place = ''
), updates AS (
    SELECT priors.*, world.shown_people AS shown_anywhere, here.shown_people AS shown_here,
        coalesce(here.may_show, false) AS shows_here,
        coalesce(here.men, 0) AS men_here, coalesce(here.bearers, 0) AS bearers_here,
        -- Bearers elsewhere count against all that the sources know, and only where they know nothing of the country.
        CASE WHEN had_own_evidence THEN prior
             ELSE (world.men - men_here + prior * (bearers_anywhere + prior_people))
                / (world.bearers - bearers_here + bearers_anywhere + prior_people) END AS by_elsewhere,
        if(had_own_evidence, people_here, 0) + prior_people AS prior_weight
    FROM priors
    JOIN team_sums AS world ON world.name_key = priors.name_key AND world.place = ''
    LEFT JOIN team_sums AS here ON here.name_key = priors.name_key AND here.place = priors.place AND here.place <> ''
)
SELECT name_key, nullif(place, '') AS country_code,
    least(greatest(round((men_here + by_elsewhere * prior_weight) / (bearers_here + prior_weight), 4), 0.0001), 0.9999)
        AS maleness,
    if(had_own_evidence OR shows_here, 'country', 'world') AS basis,
    CASE WHEN had_own_evidence THEN earlier_count + coalesce(shown_here, 0)
         WHEN shows_here THEN shown_here
         ELSE earlier_count + shown_anywhere END AS evidence_count
FROM updates ORDER BY name_key, country_code
