-- Why a name has its score: rows of `step`, `detail` and `maleness`, told from the figures of the stages that score.

-- In: as `_na_input_rows`. Out: all that the stages found out about each row.
CREATE MACRO _na_findings(_na_relation) AS TABLE
WITH _na_stage_cells AS MATERIALIZED (FROM _na_cells(_na_relation)),
_na_stage_words AS MATERIALIZED (FROM _na_word_facts('_na_stage_cells')),
_na_stage_readings AS MATERIALIZED (FROM _na_readings('_na_stage_cells', '_na_stage_words'))
SELECT _na_answer.*, concat_ws(' ', word_1, word_2, word_3, word_4) AS words, family_first_by_hand, form,
    _na_reading.* EXCLUDE (row_id, country_id, culture_id, has_unknown_country, reason, chance),
    _na_reading.reason AS refusal, _na_place.country AS place
FROM _na_answers('_na_stage_readings') AS _na_answer
JOIN _na_stage_readings AS _na_reading USING (row_id) JOIN _na_stage_cells USING (row_id)
LEFT JOIN _na_country_names AS _na_place ON _na_place.country_code = _na_country_code(asked_id);

-- The steps of each row of a relation, which is read as one column. `row_id` counts its rows from 1.
CREATE MACRO explanations_of(_na_relation) AS TABLE
WITH _na_people AS MATERIALIZED (FROM _na_usual_columns(_na_relation)),
_na_all_findings AS (FROM _na_findings('_na_people')),
_na_facts AS MATERIALIZED (FROM _na_planned_as_small('_na_all_findings')),
_na_steps AS (
    FROM _na_reading_steps('_na_facts')
    UNION ALL BY NAME FROM _na_source_steps('_na_facts')
    UNION ALL BY NAME FROM _na_spelling_steps('_na_facts')
    UNION ALL BY NAME FROM _na_look_up_steps('_na_facts')
    UNION ALL BY NAME FROM _na_clue_steps('_na_facts', '_na_people')
    UNION ALL BY NAME FROM _na_closing_steps('_na_facts')
)
SELECT row_id, step, detail, round(maleness::DOUBLE, 4) AS maleness FROM _na_steps
ORDER BY row_id,
    list_position(['cell', 'reading', 'country', 'key', 'source', 'source elsewhere', 'private lists', 'spelling',
        'worldwide', 'in the country', 'birth year', 'family name', 'override', 'clue', 'other reading', 'answer'], step),
    position, detail;

CREATE MACRO _na_explanation(_na_name, _na_country, _na_birth_year) AS TABLE
WITH _na_one(name, country, birth_year) AS (SELECT _na_name, _na_country, _na_birth_year)
SELECT step, detail, maleness FROM explanations_of('_na_one');

CREATE MACRO explanation(name, country := NULL, birth_year := NULL) AS TABLE
FROM _na_explanation(name, country, birth_year);
