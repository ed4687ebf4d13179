-- Last stage: looking the given name up, or else scoring its spelling. It ends in `_na_answers`.

_na_forms AS (
    SELECT *, CASE WHEN NOT _na_is_simple THEN _na_spelling(_na_phrase, false) END AS _na_plain_phrase,
        CASE WHEN _na_is_simple THEN NULL
             WHEN regexp_matches(_na_main, '^[{{scarce}}]') THEN _na_romanised(_na_main)
             ELSE _na_spelling(_na_main, false) END AS _na_plain_main
    FROM _na_parsed
),
-- What to look up, best first: the whole cell (1), two given names (2 to 4) and the main one (5 to 7), each as it is
-- and then without accents or hyphens.
_na_candidates AS (
    SELECT _na_row, _na_born::SMALLINT AS _na_born, _na_country_id, _na_ignored, _na_reading, _na_joins, _na_hint,
        _na_clues, _na_middle_clues, _na_fault, _na_is_simple, _na_plain_main, _na_choice,
        CASE _na_choice
            WHEN 5 THEN _na_main WHEN 1 THEN _na_key
            WHEN 2 THEN _na_phrase WHEN 3 THEN _na_plain_phrase WHEN 4 THEN replace(_na_plain_phrase, ' ', '')
            WHEN 6 THEN replace(_na_plain_main, ' ', '')
            WHEN 7 THEN CASE WHEN NOT _na_joins THEN _na_first_word(_na_plain_main) END END AS _na_candidate
    FROM (
        SELECT *, unnest(CASE WHEN _na_is_simple THEN [5] WHEN _na_phrase IS NOT NULL THEN [1, 2, 3, 4, 5, 6, 7]
                              WHEN _na_plain_main <> _na_main THEN [1, 5, 6, 7] ELSE [1, 5] END)::TINYINT AS _na_choice
        FROM _na_forms
    )
),
_na_found AS MATERIALIZED (
    SELECT _na_row, _na_country_id, _na_ignored, _na_reading, _na_joins, _na_fault, _na_is_simple, _na_choice,
        _na_plain_main, _na_candidate, _na_clues, _na_middle_clues,
        -- Several words count as one name only by the country's own row: Andrea Maria is not Italian.
        _na_n.points IS NOT NULL AND (_na_choice > 4 OR _na_country_id IS NULL OR _na_l.points IS NOT NULL
            OR CASE WHEN _na_choice = 1 THEN NOT contains(_na_candidate, ' ') ELSE _na_joins END) AS _na_is_known,
        CASE WHEN _na_country_id IS NOT NULL THEN coalesce(_na_y.points, _na_l.points, _na_n.points)
             WHEN _na_choice = 1 OR _na_l.points IS NULL THEN _na_n.points
             -- The family name's country counts as far as the family name is at home there.
             ELSE _na_n.points + (_na_l.points::INT - _na_n.points) * (_na_hint % 100) // 100 END AS _na_points,
        CASE WHEN _na_country_id IS NULL THEN _na_n.evidence_count
             ELSE coalesce(_na_y.evidence_count, _na_l.evidence_count, _na_n.evidence_count) END AS _na_people,
        _na_country_id IS NOT NULL AND _na_l.is_local AS _na_is_local
    FROM _na_candidates
    LEFT JOIN _na_names AS _na_n ON _na_n.name_hash = _na_hash(_na_candidate)
    LEFT JOIN _na_cells AS _na_l
        ON _na_l.cell = 256::BIGINT * _na_n.name_id + coalesce(_na_country_id, _na_hint // 100)
    LEFT JOIN _na_years AS _na_y ON _na_y.cell = _na_l.cell AND _na_y.period = _na_born // 5
),
-- For the rest of the cells, the best known choice, or else the main given name as a miss.
_na_best AS (
    SELECT _na_found.*, CASE WHEN NOT _na_is_known THEN _na_c.culture END AS _na_missed_culture,
        CASE WHEN NOT _na_is_known THEN replace(
            coalesce(_na_plain_main, _na_candidate), ' ', CASE WHEN _na_joins THEN '' ELSE ' ' END) END AS _na_missed
    FROM _na_found LEFT JOIN _na_cultures AS _na_c ON _na_c.country_id = _na_reading
    WHERE CASE WHEN _na_is_known THEN NOT _na_is_simple ELSE _na_choice = 5 END
    QUALIFY row_number() OVER (PARTITION BY _na_row ORDER BY NOT _na_is_known, _na_choice) = 1
),
_na_chosen AS (
    SELECT _na_row, _na_country_id, _na_ignored, NULL::TINYINT AS _na_fault, _na_candidate AS _na_name, _na_points,
        _na_people, _na_is_local, _na_clues + _na_middle_clues AS _na_extra, NULL::DOUBLE AS _na_guess
    FROM _na_found WHERE _na_is_simple AND _na_is_known
    UNION ALL
    SELECT _na_row, _na_country_id, _na_ignored, CASE WHEN NOT _na_is_known THEN _na_fault END, _na_candidate,
        _na_points, _na_people, _na_is_local,
        CASE WHEN _na_choice > 4 THEN _na_clues + _na_middle_clues WHEN _na_choice > 1 THEN _na_clues ELSE 0 END,
        -- DuckDB runs the first once for each distinct spelling, and only the shorter second for each culture too.
        (_na_weight_of(_na_world_features(_na_missed), false)
            + _na_weight_of(_na_culture_features(_na_missed, _na_missed_culture), true)) / 10000
    FROM _na_best
),
_na_answers AS (
    SELECT *, CASE
        WHEN _na_points IS NOT NULL AND _na_extra = 0 THEN _na_points / 10000
        -- With no given name, a title or a family name's ending can still answer.
        WHEN _na_name IS NOT NULL OR abs(_na_extra) >= 3 THEN round(0.0001 + 0.9998 * _na_logistic(
            _na_extra + CASE WHEN _na_name IS NULL THEN 0 ELSE coalesce(_na_logit(_na_points / 10000), _na_guess) END
        ), 4) END AS _na_maleness
    FROM _na_chosen
)
