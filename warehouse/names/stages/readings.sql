-- Stage 3: each cell's readings, and the chance of each: given names first, family name first, or no given name.

CREATE MACRO _na_nth(_na_n, _na_first, _na_second, _na_third, _na_fourth) AS
    CASE _na_n WHEN 1 THEN _na_first WHEN 2 THEN _na_second WHEN 3 THEN _na_third WHEN 4 THEN _na_fourth END;

-- In: `_na_cells` and `_na_word_facts`. Out: `_na_reading_odds`, with the `family_first` chance in this column.
CREATE MACRO _na_cells_in_their_column(_na_cell_rows, _na_word_rows) AS TABLE
WITH _na_sample AS (FROM _na_sampled_cells(_na_cell_rows)),
_na_sample_odds AS (FROM _na_reading_odds('_na_sample', _na_word_rows)),
_na_different AS MATERIALIZED (FROM _na_different_cells('_na_sample_odds'))
SELECT _na_odds.* EXCLUDE (reason), of_full_names, of_organisations,
    CASE WHEN order_odds IS NULL THEN (family_names > 0)::FLOAT
         WHEN family_first_by_hand IS NOT NULL AND form <> 'comma' THEN family_first_by_hand::FLOAT
         ELSE _na_order.family_first END AS family_first,
    CASE WHEN reason IS NOT NULL THEN reason
         WHEN is_two_people OR of_lists AND form = 'comma' AND before_comma = 2 AND word_count = 4 THEN 'several people'
         WHEN no_given_odds IS NULL THEN NULL
         WHEN CASE WHEN of_initials AND (has_outer_initials OR may_end_in_initials)
                   THEN no_given_odds + {{column_of_initials}}
                   WHEN may_end_in_initials THEN NULL
                   WHEN of_full_names AND word_count > 1 THEN no_given_odds + {{column_of_full_names}}
                   ELSE no_given_odds END >= {{no_score_from}} THEN 'only a family name' END AS reason
FROM _na_reading_odds(_na_cell_rows, _na_word_rows) AS _na_odds
LEFT JOIN _na_order_chances(_na_cell_rows, '_na_different') AS _na_order USING (form, culture_id, order_odds)
CROSS JOIN _na_column_kind('_na_different');

-- In: `_na_cells` and `_na_word_facts`. Out: each cell's likeliest reading, with its `chance`.
--
-- given, second_given, last_given   its given names; home_id and ending_id are those of its family name
-- other_given                       the given name of the other order, unless that is too unlikely
-- whole                             the cell, where all of it might be one given name, such as José María
CREATE MACRO _na_readings(_na_cell_rows, _na_word_rows) AS TABLE
WITH _na_ordered AS (
    SELECT *, family_first > 0.5 AS is_family_first FROM _na_cells_in_their_column(_na_cell_rows, _na_word_rows)
),
_na_placed AS (
    SELECT *, CASE WHEN is_family_first THEN family_names + 1 ELSE 1 END::TINYINT AS given_at,
        CASE WHEN is_family_first OR family_names = 0 THEN word_count
             WHEN word_count = 2 OR before_comma > 0 OR odds_2 >= 0 THEN 1
             WHEN word_count = 4 AND odds_3 < 0 THEN 3 ELSE 2 END::TINYINT AS last_given_at
    FROM _na_ordered
),
_na_shaped AS (
    SELECT *, last_given_at > given_at AS has_second_given,
        last_given_at < word_count AND before_comma = 0 AS ends_in_family
    FROM _na_placed
)
SELECT row_id, country_id, culture_id, has_unknown_country, born, has_birth_year, sex_odds,
    CASE WHEN reason IS NOT NULL OR suspected IS NULL AND NOT of_organisations THEN reason
         WHEN _na_nth(given_at, family_1, family_2, family_3, family_4) >= CASE
             WHEN of_organisations THEN {{clear_given_name}}
             WHEN of_full_names AND suspected = 'organisation' THEN {{clear_family_name}}
             ELSE {{likely_family_name}} END
         THEN coalesce(suspected::VARCHAR, 'organisation') END AS reason,
    CASE WHEN order_odds IS NOT NULL THEN is_family_first END AS is_family_first,
    greatest(family_first, 1 - family_first) AS chance,
    _na_nth(given_at, word_1, word_2, word_3, word_4) AS given,
    CASE WHEN has_second_given THEN _na_nth(given_at, word_2, word_3, word_4, NULL) END AS second_given,
    CASE WHEN has_second_given THEN _na_nth(last_given_at, word_1, word_2, word_3, word_4) END AS last_given,
    CASE WHEN has_second_given THEN _na_nth(given_at, middle_2, middle_3, middle_4, NULL) ELSE 0::FLOAT END
        AS middle_odds,
    CASE WHEN has_second_given
         THEN _na_nth(given_at, syllable_1 AND syllable_2, syllable_2 AND syllable_3, syllable_3 AND syllable_4, NULL)
         END AS given_is_syllables,
    CASE WHEN NOT has_second_given THEN NULL WHEN is_family_first THEN syllable_1
         WHEN ends_in_family THEN coalesce(syllable_4, syllable_3) END AS family_is_syllable,
    CASE WHEN is_family_first THEN first_home_id WHEN ends_in_family THEN last_home_id END AS home_id,
    CASE WHEN is_family_first THEN first_home_share ELSE last_home_share END AS home_share,
    CASE WHEN is_family_first THEN first_ending_id WHEN ends_in_family THEN last_ending_id END AS ending_id,
    -- Where many have no family name, the last word may be a woman's second given name.
    CASE WHEN initials_for_family > 0 AND ends_in_family
         THEN least(coalesce(middle_4, middle_3, middle_2), 0) ELSE 0::FLOAT END AS last_word_odds,
    CASE WHEN family_first BETWEEN {{least_chance}} AND 1 - {{least_chance}}
         THEN CASE WHEN is_family_first THEN word_1 ELSE _na_nth(family_names, word_2, word_3, word_4, NULL) END END
             AS other_given,
    CASE WHEN of_full_names AND form <> 'columns' THEN NULL
         WHEN before_comma = 0 AND family_first_by_hand IS NULL AND NOT has_title AND whole <> word_1 THEN whole END
             AS whole,
    CASE WHEN form = 'columns' THEN true WHEN of_full_names OR has_capitals THEN false
         WHEN form = 'han' THEN family_1 < {{clear_family_name}}
         ELSE greatest(family_1, family_2, family_3, family_4, order_odds) < {{clear_family_name}} END
             AS could_be_whole,
    form = 'han' AND length(whole) = 2 AS is_short_han
FROM _na_shaped;
