-- The part of stage 3 that learns from the whole column.

-- In: `_na_cells`. Out: every cell of a small country, and some hundreds of different ones of a large country, chosen
-- by their text from the whole column. Each `stands_for` as many cells as were passed over.
CREATE MACRO _na_sampled_cells(_na_cell_rows) AS TABLE
SELECT * FROM query_table(_na_cell_rows)
JOIN (SELECT culture_id, (1 + approx_count_distinct(whole) // {{sampled_cells}})::UBIGINT AS stands_for
      FROM query_table(_na_cell_rows) GROUP BY culture_id) AS _na_strides USING (culture_id)
WHERE stands_for = 1 OR (hash(whole) >> 8) % stands_for = 0;

-- In: `_na_reading_odds` of the sample. Out: each name once, however often it is repeated.
CREATE MACRO _na_different_cells(_na_sample_odds) AS TABLE
SELECT min(form) AS form, min(culture_id) AS culture_id, min(stands_for) AS stands_for,
    min(CASE WHEN NOT lacks_given_name THEN order_odds END) AS order_odds,
    bool_or(lacks_given_name) AS lacks_given_name,
    bool_or(word_count > 1 AND greatest(family_1, family_2, family_3, family_4) > 0) AS has_family_name,
    bool_or((reason = 'organisation') IS TRUE) AS is_organisation,
    bool_or((reason = 'several people' OR is_two_people) IS TRUE) AS is_list
FROM (SELECT *, (has_outer_initials AND no_given_odds > 0) IS TRUE AS lacks_given_name
    FROM query_table(_na_sample_odds))
WHERE reason IS DISTINCT FROM 'blank' GROUP BY whole;

-- In: `_na_different_cells`. Out: one row: is it a column of initials, full names, organisations or lists?
CREATE MACRO _na_column_kind(_na_different) AS TABLE
SELECT count(*) >= {{least_cells}} AND weighted_avg(lacks_given_name::INT, stands_for) > {{most}} AS of_initials,
    count(*) >= {{least_cells}} AND weighted_avg(has_family_name::INT, stands_for) > {{most}} AS of_full_names,
    count(*) >= {{least_cells}} AND weighted_avg(is_organisation::INT, stands_for) > {{most}} AS of_organisations,
    count(*) >= {{least_cells}} AND weighted_avg(is_list::INT, stands_for) > {{most}} AS of_lists
FROM query_table(_na_different);

-- How likely a cell's words are, where a `share` of cells put the family name first. Some cells' words mislead.
CREATE MACRO _na_likelihood_of_words(_na_order_odds, _na_share) AS
    (_na_share * ({{misleading}} + (1 - {{misleading}}) * exp(_na_order_odds))
        + (1 - _na_share) * (1 - {{misleading}} + {{misleading}} * exp(_na_order_odds)));

-- A table is nearly always written one way, or one way for each country. `_na_order_priors` lists such kinds of table,
-- and the shares of family-first cells that each allows in a country. This is Bayes' rule over that list.
--
-- In:  `_na_cells` and `_na_different_cells`.
-- Out: for each form, culture_id and order_odds, the chance that the family name is first, given all the other cells.
CREATE MACRO _na_order_chances(_na_cell_rows, _na_different) AS TABLE
WITH _na_counts AS (
    SELECT form, culture_id, order_odds, count(*) AS cells FROM query_table(_na_different)
    WHERE order_odds IS NOT NULL GROUP BY form, culture_id, order_odds
    UNION ALL
    SELECT DISTINCT form, culture_id, 0, 0 FROM query_table(_na_cell_rows)
),
_na_fits AS (
    SELECT form, culture_id, share, sum(cells * ln(_na_likelihood_of_words(order_odds, share))) AS fit
    FROM _na_counts, (SELECT DISTINCT share FROM _na_order_priors) AS _na_shares GROUP BY form, culture_id, share
),
_na_joint AS (
    SELECT form, culture_id, share, kind, kind_prior,
        CASE form WHEN 'comma' THEN {{comma_habit}} WHEN 'cyrillic' THEN {{cyrillic_habit}}
             WHEN 'han' THEN {{han_habit}} ELSE habit END AS usual,
        (given_first_prior * (1 - usual) + family_first_prior * usual)
            * exp(fit - max(fit) OVER (PARTITION BY form, culture_id)) AS joint
    FROM _na_fits JOIN _na_cultures USING (culture_id) JOIN _na_order_priors USING (share)
),
_na_by_country AS (SELECT *, sum(joint) OVER (PARTITION BY form, culture_id, kind) AS country_fit FROM _na_joint),
_na_by_kind AS (
    SELECT *, ln(kind_prior) + sum(ln(country_fit)) OVER (PARTITION BY form, kind, share) AS kind_fit
    FROM _na_by_country
),
_na_beliefs AS (
    SELECT form, culture_id, share, sum(belief) AS belief
    FROM (SELECT *, joint / country_fit * exp(kind_fit - max(kind_fit) OVER (PARTITION BY form)) AS belief
        FROM _na_by_kind)
    GROUP BY form, culture_id, share
),
-- A cell's own words are taken out of the belief, so that they count once.
_na_priors AS (
    SELECT form, culture_id, order_odds::TINYINT AS order_odds,
        weighted_avg(share, belief / _na_likelihood_of_words(order_odds, share)) AS prior
    FROM _na_beliefs, generate_series(-{{surest_order}}, {{surest_order}}) AS _na_odds(order_odds)
    GROUP BY form, culture_id, order_odds
)
-- Rounded, because threads add floats in any order.
SELECT form, culture_id, order_odds, round(prior / (prior + (1 - prior) * exp(-order_odds)), 3)::FLOAT AS family_first
FROM _na_priors
-- Never reached. It tells DuckDB that the result is small, which it can't work out.
LIMIT 50000;
