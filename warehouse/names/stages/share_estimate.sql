-- The share of women in each group of a scored list. docs/scoring.md explains the method.

-- The mix is the squared sine of an angle, over which Jeffreys' prior is flat.
CREATE MACRO _na_angle(_na_from, _na_to, _na_point) AS _na_from + (_na_to - _na_from) * (_na_point + 0.5) / {{points}};
CREATE MACRO _na_mix_at(_na_from, _na_to, _na_point) AS sin(_na_angle(_na_from, _na_to, _na_point)) ** 2;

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
    SELECT group_id, coalesce(culture, 'unknown') AS culture, any_value(draws / scored) AS draws_per_row,
        sum(bearers)::DOUBLE AS people, 1 - weighted_avg(maleness, bearers) AS femaleness,
        round(_na_logit(maleness), 1) AS bin
    FROM _na_spellings JOIN _na_groups ON _na_spellings._na_group IS NOT DISTINCT FROM _na_groups._na_group
    LEFT JOIN _na_country_cultures USING (country_code)
    WHERE maleness IS NOT NULL GROUP BY ALL
),
_na_bins AS MATERIALIZED (
    SELECT group_id, any_value(draws_per_row) AS draws_per_row, sum(people) AS people,
        weighted_avg(femaleness, people) AS femaleness
    FROM _na_scores GROUP BY group_id, bin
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
_na_moments AS MATERIALIZED (
    SELECT group_id, weighted_avg(mix, posterior) AS group_mix, weighted_avg(women, posterior) AS scored_women,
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
_na_margins AS (
    SELECT *, all_rows / scored AS rows_per_scored, all_women + rows_per_scored * more_women AS estimate,
        concentration_of_doubt * (({{shift}} * women_per_shift) ** 2 + ({{stretch}} * women_per_stretch) ** 2)
            + concentration_of_rows * ({{confident_error}}::DOUBLE * scored) ** 2 AS model_variance,
        -- The half is a continuity correction.
        {{deviations}} * sqrt(greatest(variance, 0) + rows_per_scored ** 2 * (more_variance + model_variance)) + 0.5
            AS margin
    FROM _na_groups LEFT JOIN _na_moments USING (group_id)
    LEFT JOIN _na_culture_effects('_na_scores', '_na_moments') USING (group_id)
)
SELECT _na_group, all_rows AS "rows", scored, round((scored_women + more_women) / scored, 4) AS female_share,
    CASE WHEN scored > 0 THEN round(greatest(0, (estimate - margin) / all_rows), 4) END AS female_share_low,
    CASE WHEN scored > 0 THEN round(least(1, (estimate + margin) / all_rows), 4) END AS female_share_high
FROM _na_margins;
