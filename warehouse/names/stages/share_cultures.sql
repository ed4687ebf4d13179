-- How the naming cultures in a list bear on its share of women.

-- A score holds at even odds. This is the chance that its bearer is a woman in a list with the given mix.
CREATE MACRO _na_likelihood(_na_femaleness, _na_mix) AS
    _na_mix * _na_femaleness + (1 - _na_mix) * (1 - _na_femaleness);
CREATE MACRO _na_chance_female(_na_femaleness, _na_mix) AS
    _na_mix * _na_femaleness / _na_likelihood(_na_femaleness, _na_mix);

CREATE VIEW _na_country_cultures AS
SELECT _na_country_code(culture_id) AS country_code, culture FROM _na_cultures WHERE culture_id > 0;

-- The doubtful names of a list come from a few cultures, whose mix of sexes is seldom the whole list's. So each
-- culture gets a mix of its own, by EM, shrunk toward the group's.
-- In: the `people` of each `femaleness` in each group and culture, and each `group_mix`.
-- Out, for each group: what that adds to its number of women, and to the variance of that number.
CREATE MACRO _na_culture_effects(_na_score_bins, _na_group_mixes) AS TABLE
WITH RECURSIVE
_na_placed AS MATERIALIZED (
    SELECT group_id, culture, draws_per_row, people, femaleness, group_mix
    FROM query_table(_na_score_bins) JOIN query_table(_na_group_mixes) USING (group_id)
),
_na_international AS MATERIALIZED (
    FROM _na_placed SEMI JOIN (SELECT group_id FROM _na_placed GROUP BY ALL HAVING min(culture) <> max(culture))
    USING (group_id)
),
_na_rounds(group_id, culture, mix, rounds_done) AS (
    SELECT DISTINCT group_id, culture, group_mix, 0 FROM _na_international
    UNION ALL
    SELECT group_id, culture,
        (sum(draws_per_row * people * _na_chance_female(femaleness, mix)) + {{prior_draws}} * group_mix)
            / (sum(draws_per_row * people) + {{prior_draws}}),
        rounds_done + 1
    FROM _na_rounds JOIN _na_international USING (group_id, culture) WHERE rounds_done < {{rounds}}
    GROUP BY group_id, culture, group_mix, rounds_done
),
_na_cultures_in_group AS (
    SELECT group_id, sum(people) AS rows_here, sum(people * femaleness * (1 - femaleness)) AS doubt_here,
        sum(people * (_na_chance_female(femaleness, mix) - _na_chance_female(femaleness, group_mix))) AS more_women,
        sum(people * femaleness * (1 - femaleness) / _na_likelihood(femaleness, mix) ** 2) AS women_per_mix,
        sum(draws_per_row * people * ((2 * femaleness - 1) / _na_likelihood(femaleness, mix)) ** 2)
            + {{prior_draws}} / (mix * (1 - mix)) AS precision_of_mix,
        rows_here / sum(rows_here) OVER (PARTITION BY group_id) AS part_of_rows
    FROM _na_placed LEFT JOIN (FROM _na_rounds WHERE rounds_done = {{rounds}}) USING (group_id, culture)
    GROUP BY group_id, culture, mix
)
SELECT group_id, coalesce(sum(more_women), 0) AS more_women,
    -- As far as a culture is the whole group, the doubt about its mix has been counted already.
    coalesce(sum((1 - part_of_rows) * women_per_mix ** 2 / precision_of_mix), 0) AS more_variance,
    -- The model errs in each culture independently, so its errors partly cancel. A concentration is the sum of the
    -- cultures' squared parts: 1 for a single culture.
    sum(part_of_rows ** 2) AS concentration_of_rows,
    coalesce(sum(doubt_here ** 2) / nullif(sum(doubt_here) ** 2, 0), 1) AS concentration_of_doubt
FROM _na_cultures_in_group GROUP BY group_id;
