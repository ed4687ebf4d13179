-- The share of women in each group of a scored list. docs/scoring.md explains the method.

-- A score holds at even odds. This is the chance that its bearer is a woman in a list with the given mix.
CREATE MACRO _na_likelihood(_na_femaleness, _na_mix) AS
    _na_mix * _na_femaleness + (1 - _na_mix) * (1 - _na_femaleness);
CREATE MACRO _na_chance_female(_na_femaleness, _na_mix) AS
    _na_mix * _na_femaleness / _na_likelihood(_na_femaleness, _na_mix);

-- The mix is the squared sine of an angle, over which Jeffreys' prior is flat.
CREATE MACRO _na_angle(_na_from, _na_to, _na_point) AS _na_from + (_na_to - _na_from) * (_na_point + 0.5) / {{points}};
CREATE MACRO _na_mix_at(_na_from, _na_to, _na_point) AS sin(_na_angle(_na_from, _na_to, _na_point)) ** 2;

CREATE VIEW _na_country_cultures AS SELECT country_code, culture FROM countries;

-- The relation has the columns _na_group, given_name, country_code and maleness.
CREATE MACRO _na_share(_na_relation) AS TABLE
WITH RECURSIVE
_na_spellings AS MATERIALIZED (
    SELECT _na_group, given_name, country_code::VARCHAR AS country_code, maleness::DOUBLE AS maleness,
        count(*) AS bearers
    FROM query_table(_na_relation) GROUP BY ALL
),
-- A list may hold one author 500 times, so it counts as no more draws than it has different names.
_na_groups AS MATERIALIZED (
    SELECT row_number() OVER () AS group_id, _na_group, sum(bearers)::BIGINT AS all_rows,
        coalesce(sum(bearers) FILTER (maleness IS NOT NULL), 0)::BIGINT AS scored,
        least(count(maleness), greatest(1, count(DISTINCT given_name) FILTER (maleness IS NOT NULL))) AS draws
    FROM _na_spellings GROUP BY _na_group
),
_na_scores AS MATERIALIZED (
    SELECT group_id, draws / scored AS draws_per_row, country_code, maleness, bearers
    FROM _na_spellings JOIN _na_groups ON _na_spellings._na_group IS NOT DISTINCT FROM _na_groups._na_group
    WHERE maleness IS NOT NULL
),
_na_bins AS MATERIALIZED (
    SELECT group_id, any_value(draws_per_row) AS draws_per_row, sum(bearers)::DOUBLE AS people,
        1 - weighted_avg(maleness, bearers) AS femaleness
    FROM _na_scores GROUP BY group_id, round(_na_logit(maleness), 1)
),
-- The likelihood of a long list is one narrow peak: close in on it for as long as that halves the window.
_na_windows(group_id, first_angle, last_angle) AS (
    SELECT group_id, 0::DOUBLE, pi() / 2 FROM _na_groups WHERE draws > {{most_draws_for_one_window}}
    UNION ALL
    SELECT group_id,
        greatest(first_angle, _na_angle(first_angle, last_angle, min(point) - 1)) AS next_first,
        least(last_angle, _na_angle(first_angle, last_angle, max(point) + 1)) AS next_last
    FROM (
        SELECT group_id, first_angle, last_angle, point,
            sum(draws_per_row * people * ln(_na_likelihood(femaleness, _na_mix_at(first_angle, last_angle, point))))
                AS log_likelihood
        FROM _na_windows JOIN _na_bins USING (group_id), range({{points}}) AS _na_points(point)
        GROUP BY group_id, first_angle, last_angle, point
        QUALIFY log_likelihood > max(log_likelihood) OVER (PARTITION BY group_id) - {{negligible_log_likelihood}}
    )
    GROUP BY group_id, first_angle, last_angle
    HAVING next_last - next_first < (last_angle - first_angle) / 2
),
_na_last_windows AS (
    SELECT group_id, max(first_angle) AS first_angle, min(last_angle) AS last_angle FROM _na_windows GROUP BY group_id
),
_na_mixes AS (
    SELECT group_id, _na_mix_at(coalesce(first_angle, 0), coalesce(last_angle, pi() / 2), point) AS mix
    FROM _na_groups LEFT JOIN _na_last_windows USING (group_id), range({{points}}) AS _na_points(point)
),
-- For each mix: how probable it is, and the mean and variance of the number of women if it is the true one.
_na_counts AS (
    SELECT *, exp(log_likelihood - max(log_likelihood) OVER (PARTITION BY group_id)) AS posterior
    FROM (
        SELECT group_id, mix, sum(draws_per_row * people * ln(_na_likelihood(femaleness, mix))) AS log_likelihood,
            sum(people * chance) AS women,
            sum(people * chance * (1 - chance)) AS doubt,
            sum(people * chance * (1 - chance) * _na_logit(femaleness)) AS doubt_times_log_odds
        FROM (SELECT *, _na_chance_female(femaleness, mix) AS chance FROM _na_mixes JOIN _na_bins USING (group_id))
        GROUP BY group_id, mix
    )
),
-- Rows without a score are taken to have the same mix as the rest.
_na_moments AS (
    SELECT group_id, weighted_avg(women, posterior) AS scored_women,
        weighted_avg(women + unscored * mix, posterior) AS all_women,
        weighted_avg((women + unscored * mix) ** 2 + doubt + unscored * mix * (1 - mix), posterior) - all_women ** 2
            AS variance,
        -- How many women a unit shift of every log odds adds: directly, and by moving the mix.
        weighted_avg(doubt, posterior)
            + any_value(draws / scored) * (weighted_avg(women ** 2, posterior) - scored_women ** 2) AS women_per_shift,
        women_per_shift * coalesce(weighted_avg(doubt_times_log_odds, posterior)
            / nullif(weighted_avg(doubt, posterior), 0), 0) AS women_per_stretch
    FROM _na_counts JOIN (SELECT *, all_rows - scored AS unscored FROM _na_groups) USING (group_id)
    GROUP BY group_id
),
-- The model errs in each naming culture independently, so its errors partly cancel in a list from several.
-- A concentration is the sum of the cultures' squared parts: 1 for a single culture, or where no country is given.
_na_concentrations AS (
    SELECT group_id, sum(people ** 2) / sum(people) ** 2 AS concentration_of_rows,
        coalesce(sum(doubt ** 2) / nullif(sum(doubt) ** 2, 0), 1) AS concentration_of_doubt
    FROM (
        SELECT group_id, sum(bearers) AS people, sum(bearers * maleness * (1 - maleness)) AS doubt
        FROM _na_scores LEFT JOIN _na_country_cultures USING (country_code) GROUP BY group_id, culture
    ) GROUP BY group_id
),
_na_margins AS (
    SELECT *,
        concentration_of_doubt * (all_rows / scored) ** 2
            * (({{shift}} * women_per_shift) ** 2 + ({{stretch}} * women_per_stretch) ** 2)
            + concentration_of_rows * ({{confident_error}}::DOUBLE * all_rows) ** 2 AS model_variance,
        {{deviations}} * sqrt(greatest(variance, 0) + model_variance) + 0.5 AS margin  -- continuity correction
    FROM _na_groups LEFT JOIN _na_moments USING (group_id) LEFT JOIN _na_concentrations USING (group_id)
)
SELECT _na_group, all_rows AS "rows", scored, round(scored_women / scored, 4) AS female_share,
    CASE WHEN scored > 0 THEN round(greatest(0, (all_women - margin) / all_rows), 4) END AS female_share_low,
    CASE WHEN scored > 0 THEN round(least(1, (all_women + margin) / all_rows), 4) END AS female_share_high
FROM _na_margins;
