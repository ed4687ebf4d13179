-- The share of women in each group of a scored list. docs/scoring.md explains the method.

-- A score holds at even odds. This is the chance that its bearer is a woman in a list with the given mix.
CREATE OR REPLACE MACRO _na_likelihood(_na_femaleness, _na_mix) AS
    _na_mix * _na_femaleness + (1 - _na_mix) * (1 - _na_femaleness);
CREATE OR REPLACE MACRO _na_chance_female(_na_femaleness, _na_mix) AS
    _na_mix * _na_femaleness / _na_likelihood(_na_femaleness, _na_mix);

-- The mix is the squared sine of an angle, over which Jeffreys' prior is flat. Each window of angles has 24 points.
CREATE OR REPLACE MACRO _na_angle(_na_from, _na_to, _na_step) AS _na_from + (_na_to - _na_from) * (_na_step + 0.5) / 24;
CREATE OR REPLACE MACRO _na_mix_at(_na_from, _na_to, _na_step) AS sin(_na_angle(_na_from, _na_to, _na_step)) ** 2;

-- The relation has the columns _na_group, given_name and maleness.
CREATE OR REPLACE MACRO _na_share(_na_relation) AS TABLE
WITH RECURSIVE
_na_spellings AS MATERIALIZED (
    SELECT _na_group, given_name AS _na_given, maleness::DOUBLE AS _na_male, count(*) AS _na_bearers
    FROM query_table(_na_relation) GROUP BY ALL
),
-- A list may hold one author 500 times, so it counts as no more draws than it has different names.
_na_groups AS MATERIALIZED (
    SELECT row_number() OVER () AS _na_id, _na_group, sum(_na_bearers)::BIGINT AS _na_rows,
        coalesce(sum(_na_bearers) FILTER (_na_male IS NOT NULL), 0)::BIGINT AS _na_scored,
        least(count(_na_male), greatest(1, count(DISTINCT _na_given) FILTER (_na_male IS NOT NULL))) AS _na_draws
    FROM _na_spellings GROUP BY _na_group
),
_na_bins AS MATERIALIZED (
    SELECT _na_id, any_value(_na_draws / _na_scored) AS _na_weight, sum(_na_bearers)::DOUBLE AS _na_size,
        1 - sum(_na_male * _na_bearers) / sum(_na_bearers) AS _na_female
    FROM _na_spellings JOIN _na_groups ON _na_spellings._na_group IS NOT DISTINCT FROM _na_groups._na_group
    WHERE _na_male IS NOT NULL
    GROUP BY _na_id, round(_na_logit(_na_male), 1)
),
-- The likelihood of a long list is one narrow peak: close in on it for as long as that halves the window.
_na_windows(_na_id, _na_from, _na_to) AS (
    SELECT _na_id, 0::DOUBLE, pi() / 2 FROM _na_groups WHERE _na_draws > 50
    UNION ALL
    SELECT _na_id,
        greatest(_na_from, _na_angle(_na_from, _na_to, min(_na_step) - 1)) AS _na_next_from,
        least(_na_to, _na_angle(_na_from, _na_to, max(_na_step) + 1)) AS _na_next_to
    FROM (
        SELECT _na_id, _na_from, _na_to, _na_step,
            sum(_na_weight * _na_size * ln(_na_likelihood(_na_female, _na_mix_at(_na_from, _na_to, _na_step)))) AS _na_fit
        FROM _na_windows JOIN _na_bins USING (_na_id), range(24) AS _na_steps(_na_step)
        GROUP BY _na_id, _na_from, _na_to, _na_step
        QUALIFY _na_fit > max(_na_fit) OVER (PARTITION BY _na_id) - 15
    )
    GROUP BY _na_id, _na_from, _na_to
    HAVING _na_next_to - _na_next_from < (_na_to - _na_from) / 2
),
_na_mixes AS (
    SELECT _na_id, _na_mix_at(coalesce(_na_from, 0), coalesce(_na_to, pi() / 2), _na_step) AS _na_mix
    FROM _na_groups
    LEFT JOIN (SELECT _na_id, max(_na_from) AS _na_from, min(_na_to) AS _na_to FROM _na_windows GROUP BY _na_id) USING (_na_id),
        range(24) AS _na_steps(_na_step)
),
-- For each mix: how probable it is, and the mean and variance of the number of women if it is the true one.
_na_counts AS (
    SELECT *, exp(_na_fit - max(_na_fit) OVER (PARTITION BY _na_id)) AS _na_belief
    FROM (
        SELECT _na_id, _na_mix, sum(_na_weight * _na_size * ln(_na_likelihood(_na_female, _na_mix))) AS _na_fit,
            sum(_na_size * _na_chance) AS _na_women,
            sum(_na_size * _na_chance * (1 - _na_chance)) AS _na_doubt,
            sum(_na_size * _na_chance * (1 - _na_chance) * _na_logit(_na_female)) AS _na_lean
        FROM (SELECT *, _na_chance_female(_na_female, _na_mix) AS _na_chance FROM _na_mixes JOIN _na_bins USING (_na_id))
        GROUP BY _na_id, _na_mix
    )
),
-- Rows without a score are taken to have the same mix as the rest.
_na_moments AS (
    SELECT _na_id, weighted_avg(_na_women, _na_belief) AS _na_scored_women,
        weighted_avg(_na_women + _na_blank * _na_mix, _na_belief) AS _na_all_women,
        weighted_avg((_na_women + _na_blank * _na_mix) ** 2 + _na_doubt + _na_blank * _na_mix * (1 - _na_mix), _na_belief)
            - _na_all_women ** 2 AS _na_variance,
        -- How many women a unit shift of every log odds adds: directly, and by moving the mix.
        weighted_avg(_na_doubt, _na_belief)
            + any_value(_na_draws / _na_scored) * (weighted_avg(_na_women ** 2, _na_belief) - _na_scored_women ** 2) AS _na_per_shift,
        _na_per_shift * weighted_avg(_na_lean, _na_belief) / greatest(weighted_avg(_na_doubt, _na_belief), 1e-9) AS _na_per_stretch
    FROM _na_counts JOIN (SELECT *, _na_rows - _na_scored AS _na_blank FROM _na_groups) USING (_na_id)
    GROUP BY _na_id
),
-- The three constants are the model's own error, as benchmarks/share_allowance.py finds it on held-out names: log
-- odds that are shifted, log odds that are stretched, and confident mistakes. Half a person more, as people come whole.
_na_margins AS (
    SELECT *, 1.96 * sqrt(greatest(_na_variance, 0)
                          + (0.21 * _na_per_shift * _na_rows / _na_scored) ** 2
                          + (0.22 * _na_per_stretch * _na_rows / _na_scored) ** 2
                          + (0.0065::DOUBLE * _na_rows) ** 2) + 0.5 AS _na_margin
    FROM _na_groups LEFT JOIN _na_moments USING (_na_id)
)
SELECT _na_group, _na_rows AS "rows", _na_scored AS scored,
    round(_na_scored_women / _na_scored, 4) AS female_share,
    CASE WHEN _na_scored > 0 THEN round(greatest(0, (_na_all_women - _na_margin) / _na_rows), 4) END AS female_share_low,
    CASE WHEN _na_scored > 0 THEN round(least(1, (_na_all_women + _na_margin) / _na_rows), 4) END AS female_share_high
FROM _na_margins;
