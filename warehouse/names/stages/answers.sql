-- Stage 4: the answer is the mean over a cell's readings, of their given names' maleness with the other words' clues.

-- With no country, the family name's counts as far as the family name is at home there.
CREATE MACRO _na_local_share(_na_country_id, _na_home_share) AS
    CASE WHEN _na_country_id IS NULL THEN coalesce(_na_home_share::FLOAT, 0) ELSE 1 END;

-- In: `_na_readings`. Out: the names to look up for each, by the customs of its country or else its family name's.
--
-- main     the name that its bearer goes by. Syllables are joined, and a Vietnamese goes by the last
-- phrase   the first two given names, which may be known as one
-- context  all else that a look-up depends on
CREATE MACRO _na_asked_names(_na_reading_rows) AS TABLE
WITH _na_customs AS (
    SELECT _na_reading.* REPLACE (_na_culture.culture_id AS culture_id), coalesce(weight, 0) AS ending_odds,
        coalesce(country_id, home_id) AS asked_id, CASE WHEN country_id IS NOT NULL THEN born // 5 END AS period,
        father_in_middle OR initials_for_family > 0 AS has_fathers_name,
        CASE WHEN second_given IS NULL THEN 'first'
             WHEN calls_by_last OR home_id = {{VN}} AND (is_family_first OR given_is_syllables) THEN 'last'
             WHEN given_is_syllables AND (joins_syllables OR family_is_syllable) THEN 'joined'
             ELSE 'first' END AS goes_by
    FROM query_table(_na_reading_rows) AS _na_reading
    LEFT JOIN _na_cultures AS _na_culture
        ON _na_culture.culture_id = CASE WHEN _na_reading.culture_id = 0 THEN coalesce(home_id, 0)
                                         ELSE _na_reading.culture_id END
    LEFT JOIN _na_endings
        ON _na_endings.culture_id = _na_culture.culture_id AND _na_endings.ending_id = _na_reading.ending_id
)
SELECT row_id, country_id, asked_id, culture_id, period, reason, is_family_first, chance, could_be_whole, is_short_han,
    has_unknown_country, has_birth_year AND born IS NULL AS lacks_year, ending_odds,
    hash(country_id, asked_id, culture_id, period) AS context,
    _na_local_share(country_id, home_share) AS local_share,
    CASE WHEN reason IS NOT NULL THEN NULL WHEN goes_by = 'first' THEN given WHEN goes_by = 'last' THEN last_given
         ELSE given || ' ' || second_given END AS main,
    CASE WHEN second_given IS NOT NULL AND reason IS NULL AND goes_by <> 'joined' THEN given || ' ' || second_given END
        AS phrase,
    CASE WHEN other_given IS NOT NULL AND reason IS NULL THEN other_given END AS other,
    CASE WHEN whole IS NOT NULL AND reason IS NULL THEN whole END AS whole,
    CASE WHEN reason IS NULL THEN sex_odds + ending_odds + last_word_odds ELSE sex_odds END AS sex_odds,
    -- A male middle name says nothing where it is usually the father's.
    CASE WHEN middle_odds = 0 OR goes_by <> 'first' OR has_fathers_name AND middle_odds > 0 THEN 0 ELSE middle_odds END
        AS middle_odds
FROM _na_customs;

-- In: `_na_asked_names`. Out: each different look-up once.
CREATE MACRO _na_different_questions(_na_asked_rows) AS TABLE
SELECT DISTINCT hash(given, is_phrase, context) AS question_id, given, is_phrase, asked_id,
    country_id IS NOT NULL AS has_country, culture_id, period
FROM (
    SELECT *, main AS given, false AS is_phrase FROM query_table(_na_asked_rows)
    UNION ALL
    SELECT *, unnest([phrase, other, whole]), unnest([true, false, NOT is_short_han]) FROM query_table(_na_asked_rows)
    WHERE phrase IS NOT NULL OR other IS NOT NULL OR whole IS NOT NULL
) WHERE given IS NOT NULL;

CREATE MACRO _na_question_id(_na_given, _na_is_phrase, _na_context) AS
    CASE WHEN _na_given IS NOT NULL THEN hash(_na_given, _na_is_phrase, _na_context) END;

CREATE MACRO _na_blended(_na_answer, _na_local_share) AS
    coalesce(_na_answer.override_points,
        _na_answer.world_points + _na_local_share * (_na_answer.local_points - _na_answer.world_points))::SMALLINT
        / 10000::DOUBLE;

CREATE MACRO _na_with_clues(_na_maleness, _na_clues) AS
    CASE WHEN _na_clues = 0 THEN _na_maleness ELSE _na_score_of(_na_logit(_na_maleness) + _na_clues) END;

CREATE MACRO _na_label(_na_maleness, _na_basis, _na_people) AS
    CASE WHEN _na_maleness >= {{male_from}} THEN 'male' WHEN _na_maleness <= {{female_up_to}} THEN 'female'
         WHEN _na_maleness IS NULL THEN NULL WHEN _na_people >= {{unisex_people}} OR _na_basis = 'override' THEN 'unisex'
         ELSE 'uncertain' END;

CREATE MACRO _na_country_code(_na_id) AS
    CASE WHEN _na_id IS NOT NULL THEN substr('{{country_codes}}', 2 * _na_id::INT - 1, 2) END;

-- In: `_na_readings`. Out: a row for each cell, with the columns of `predict` and the figures that led to them.
CREATE MACRO _na_answers(_na_reading_rows) AS TABLE
WITH _na_asked AS MATERIALIZED (FROM _na_asked_names(_na_reading_rows)),
_na_questions AS (FROM _na_different_questions('_na_asked')),
_na_found AS (FROM _na_given_name_answers('_na_questions')),
_na_answered AS MATERIALIZED (FROM _na_planned_as_small('_na_found')),
_na_settled AS (
    SELECT _na_asked.*, _na_phrase.question_id AS phrase_id, _na_blended(_na_other, local_share) AS other_maleness,
        CASE WHEN could_be_whole OR _na_whole.basis = 'override'
                 OR coalesce(nullif(_na_whole.evidence_count, 0), _na_whole.world_count) >= {{counted_compound}}
             THEN _na_whole.question_id END AS whole_id
    FROM _na_asked
    LEFT JOIN _na_answered AS _na_whole ON _na_whole.question_id = _na_question_id(whole, NOT is_short_han, context)
    LEFT JOIN _na_answered AS _na_phrase ON _na_phrase.question_id = _na_question_id(phrase, true, context)
    LEFT JOIN _na_answered AS _na_other ON _na_other.question_id = _na_question_id(other, false, context)
),
_na_clued AS (
    SELECT row_id, country_id, asked_id, culture_id, has_unknown_country, lacks_year, reason, chance, ending_odds,
        _na_answered.* EXCLUDE (question_id), whole_id IS NOT NULL AS is_whole,
        CASE WHEN whole_id IS NULL AND reason IS NULL THEN is_family_first END AS family_first,
        CASE WHEN whole_id IS NULL THEN other_maleness END AS other_maleness,
        CASE WHEN whole_id IS NULL OR country_id IS NOT NULL THEN local_share ELSE 0 END AS country_weight,
        _na_blended(_na_answered, country_weight) AS own_maleness,
        CASE WHEN phrase_id IS NULL THEN middle_odds ELSE 0 END AS middle_clue,
        CASE WHEN is_married_name THEN -{{title}} WHEN whole_id IS NOT NULL AND abs(sex_odds) < {{title}} / 2 THEN 0
             ELSE sex_odds + middle_clue END::FLOAT AS clues
    FROM _na_settled
    LEFT JOIN _na_answered ON question_id = coalesce(whole_id, phrase_id, _na_question_id(main, false, context))
),
_na_scored AS (
    -- A title decides, even with no given name.
    SELECT *, abs(clues) >= {{title}} / 2 AND (reason IS NULL OR reason LIKE 'only %') AS title_decides,
        CASE WHEN title_decides THEN _na_score_of(clues)
             WHEN other_maleness IS NULL THEN _na_with_clues(own_maleness, clues)
             ELSE round(chance * _na_with_clues(own_maleness, clues) + (1 - chance) * other_maleness, 4) END AS maleness
    FROM _na_clued
)
SELECT * EXCLUDE (basis, evidence_count, reason), _na_country_code(country_id) AS country_code,
    _na_label(maleness, basis, evidence_count) AS perceived_gender,
    CASE WHEN maleness IS NULL THEN 'none' ELSE coalesce(basis, 'model') END AS basis,
    coalesce(evidence_count, 0)::BIGINT AS evidence_count,
    CASE WHEN reason IS NOT NULL OR has_unknown_country OR lacks_year THEN concat_ws('; ', reason,
        CASE WHEN has_unknown_country THEN 'unknown country' END,
        CASE WHEN lacks_year THEN 'no four-digit birth year' END) END AS reason
FROM _na_scored;
