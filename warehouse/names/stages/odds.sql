-- The first half of stage 3: how well each cell's own words fit each reading.
--
-- A reading's log odds are the sum of `odds_1` to `odds_4` over the words that it takes for family names, with what the
-- cell's form adds. Where it could take more words or fewer, it takes as many as raise that sum.

CREATE MACRO _na_of_last(_na_third_word, _na_fourth_word, _na_second, _na_third, _na_fourth) AS
    CASE WHEN _na_third_word IS NULL THEN _na_second WHEN _na_fourth_word IS NULL THEN _na_third ELSE _na_fourth END;

CREATE MACRO _na_as_family(_na_family_odds, _na_is_capitals, _na_reliability, _na_second_family, _na_has_capitals) AS
    _na_reliability * _na_family_odds + _na_second_family + CASE WHEN _na_has_capitals
        THEN CASE WHEN _na_is_capitals THEN {{capitals}} ELSE -{{capitals}} END::FLOAT ELSE 0::FLOAT END;

-- For the family name first: in China, Korea and Vietnam it is the shorter word, and elsewhere one of theirs leads.
CREATE MACRO _na_eastern_odds(_na_starts_eastern, _na_is_at_home, _na_first_is_shorter) AS
    CASE WHEN _na_is_at_home THEN {{one_syllable}} * _na_first_is_shorter
         WHEN _na_starts_eastern THEN {{family_first_abroad}} ELSE 0 END::FLOAT;

-- In: `_na_cells` and `_na_word_facts`. Out: each cell beside the facts of its words and the customs of its culture.
CREATE MACRO _na_cells_with_words(_na_cell_rows, _na_word_rows) AS TABLE
SELECT _na_cell.*, joins_syllables OR calls_by_last AS has_one_family_name, word_reliability, initials_for_family,
    CASE WHEN word_2 IS NULL THEN 1 WHEN word_3 IS NULL THEN 2 WHEN word_4 IS NULL THEN 3 ELSE 4 END::TINYINT
        AS word_count,
    _na_3.is_syllable AND _na_2.is_syllable AND _na_1.is_syllable AND before_comma = 0 AS has_three_syllables,
    CASE WHEN has_three_syllables THEN {{second_family_syllable}}::FLOAT ELSE second_family_name END AS second_family,
    _na_1.is_capitals <> coalesce(_na_4.is_capitals, _na_3.is_capitals, _na_2.is_capitals) AS has_capitals,
    _na_1.family_odds AS family_1, _na_2.family_odds AS family_2,
    _na_3.family_odds AS family_3, _na_4.family_odds AS family_4,
    _na_1.is_capitals AS capitals_1, _na_2.is_capitals AS capitals_2,
    _na_3.is_capitals AS capitals_3, _na_4.is_capitals AS capitals_4,
    _na_1.is_syllable AS syllable_1, _na_2.is_syllable AS syllable_2,
    _na_3.is_syllable AS syllable_3, _na_4.is_syllable AS syllable_4,
    _na_2.middle_odds AS middle_2, _na_3.middle_odds AS middle_3, _na_4.middle_odds AS middle_4,
    _na_2.is_patronymic AS second_is_patronymic, _na_1.is_eastern AS first_is_eastern,
    _na_1.home_id AS first_home_id, _na_1.home_share AS first_home_share, _na_1.ending_id AS first_ending_id,
    _na_of_last(word_3, word_4, _na_2.home_id, _na_3.home_id, _na_4.home_id) AS last_home_id,
    _na_of_last(word_3, word_4, _na_2.home_share, _na_3.home_share, _na_4.home_share) AS last_home_share,
    _na_of_last(word_3, word_4, _na_2.ending_id, _na_3.ending_id, _na_4.ending_id) AS last_ending_id
FROM query_table(_na_cell_rows) AS _na_cell
LEFT JOIN _na_cultures USING (culture_id)
LEFT JOIN query_table(_na_word_rows) AS _na_1 ON _na_1.word = word_1
LEFT JOIN query_table(_na_word_rows) AS _na_2 ON _na_2.word = word_2
LEFT JOIN query_table(_na_word_rows) AS _na_3 ON _na_3.word = word_3
LEFT JOIN query_table(_na_word_rows) AS _na_4 ON _na_4.word = word_4;

-- Out: as `_na_cells_with_words`, and
--
-- order_odds      the log odds of the family name first against the given names first, where the order is open
-- family_names    how many words the family name has, if it is first
-- no_given_odds   the log odds that no word is a given name, where initials or a title may stand for it
CREATE MACRO _na_reading_odds(_na_cell_rows, _na_word_rows) AS TABLE
WITH _na_by_word AS (
    -- Each includes `second_family`. Every reading has a first family name, so that one's share cancels out.
    SELECT *, initials IN ('first', 'last', 'cited') AS has_outer_initials,
        _na_as_family(family_1, capitals_1, word_reliability, second_family, has_capitals) AS odds_1,
        _na_as_family(family_2, capitals_2, word_reliability, second_family, has_capitals) AS odds_2,
        _na_as_family(family_3, capitals_3, word_reliability, second_family, has_capitals) AS odds_3,
        _na_as_family(family_4, capitals_4, word_reliability, second_family, has_capitals) AS odds_4
    FROM _na_cells_with_words(_na_cell_rows, _na_word_rows)
),
_na_by_reading AS (
    SELECT *,
        CASE WHEN before_comma = 0 THEN CASE word_count
                 WHEN 2 THEN odds_2 WHEN 3 THEN odds_3 + greatest(odds_2, 0)
                 ELSE odds_4 + greatest(odds_3 + odds_2, odds_3, 0) END
             WHEN before_comma = 1 THEN odds_2 + coalesce(odds_3, 0) + {{given_before_comma}}
             ELSE odds_2 + CASE WHEN family_1 < 0 THEN {{remark_after_comma}} ELSE 0 END
                 + greatest(family_3, {{given_name_in_remark}})
                 + greatest(coalesce(family_4, 0), {{given_name_in_remark}}) END AS given_first_odds,
        CASE WHEN before_comma > 0 THEN before_comma WHEN word_count = 1 OR form = 'columns' THEN 0
             WHEN word_count = 2 THEN 1 WHEN word_count = 4 AND odds_3 > 0 AND odds_2 + odds_3 > 0 THEN 3
             WHEN odds_2 > 0 THEN 2 ELSE 1 END::TINYINT AS family_names,
        CASE WHEN initials IS NULL OR before_comma > 0 THEN 0
             WHEN initials IN ('last', 'cited') THEN {{initials_beside_given}}
             ELSE -{{initials_beside_given}} END::FLOAT
            + CASE WHEN second_is_patronymic THEN {{patronymic}}
                   WHEN has_three_syllables AND NOT has_one_family_name THEN {{three_syllables_abroad}}
                   ELSE _na_eastern_odds(first_is_eastern AND before_comma = 0, has_one_family_name,
                       CASE WHEN word_count = 2 THEN syllable_1::INT - syllable_2::INT ELSE 0 END) END::FLOAT AS form_odds
    FROM _na_by_word
)
SELECT *,
    CASE WHEN word_count > 1 AND form <> 'columns' AND reason IS NULL THEN _na_within(
        odds_1 + form_odds - given_first_odds + CASE WHEN word_count = 2 THEN 0::FLOAT ELSE
            CASE family_names WHEN 1 THEN 0 WHEN 2 THEN odds_2 ELSE odds_2 + odds_3 END
            + CASE WHEN word_count > family_names + 1
                   THEN greatest(coalesce(odds_4, odds_3) + {{family_among_given}}, 0) ELSE 0 END END,
        {{surest_order}})::TINYINT END AS order_odds,
    CASE WHEN may_end_in_initials THEN family_1
         WHEN before_comma > 0 OR NOT has_title AND (has_outer_initials IS NOT TRUE OR form = 'columns') THEN NULL
         WHEN word_count = 1 THEN word_reliability * family_1 - initials_for_family
             + CASE WHEN initials = 'cited' AND initials_for_family < 0 THEN {{cited_initials}} ELSE 0 END
         ELSE least(odds_1, odds_2, odds_3, odds_4) - greatest(initials_for_family, 0)
             + CASE WHEN initials IS NULL THEN {{title_before_family}} ELSE 0 END END::FLOAT AS no_given_odds,
    CASE WHEN form <> 'comma' THEN false
         -- Whitaker J, Brandt K
         WHEN initials = 'in both parts' THEN word_count = 2
             OR coalesce(family_4, family_3) > 0 AND CASE before_comma WHEN 1 THEN family_2 ELSE family_3 END > 0
         -- Ann Lee, Bob Roe
         ELSE before_comma = 2 AND word_count = 4 AND greatest(family_1, family_3) < 0 AND least(family_2, family_4) > 0
             AND least(family_2 - family_1, family_4 - family_3) > {{within_full_name}} END AS is_two_people
FROM _na_by_reading;
