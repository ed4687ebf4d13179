-- The body of both `_na_score` and `maleness`. It reads `_na_input`: _na_row, _na_text, _na_is_given, _na_country
-- and _na_year. Each stage reads only the one before, which lets DuckDB plan it as a correlated subquery too.

_na_keyed AS (
    SELECT _na_row, _na_is_given, _na_name_key(left(_na_text, 300)) AS _na_key, _na_country_key(_na_country) AS _na_place,
        TRY_CAST(regexp_extract(_na_year, '(?:^|\D)((?:18|19|20)\d\d)(?:\D|$|\d{4}$)', 1) AS INT) AS _na_born,
        _na_born IS NULL AND trim(_na_year) <> '' AS _na_bad_year
    FROM _na_input
),
_na_spaced AS (
    SELECT _na_row, _na_is_given, _na_key, _na_born, _na_bad_year,
        _na_place IS NOT NULL AND _na_p.country_id IS NULL AS _na_bad_country,
        _na_p.country_id AS _na_country_id, _na_p.joins_syllables OR _na_p.calls_by_last AS _na_has_short_names,
        CASE WHEN contains('|{{placeholders}}|', '|' || _na_key || '|') THEN ''
             WHEN regexp_full_match(_na_key, '[a-z ]+') THEN _na_key
             WHEN regexp_full_match(_na_key, '[\p{Han}\p{Hangul}][\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]+') AND NOT _na_is_given
                 THEN _na_family_apart(_na_key, _na_p.country_code = 'JP' OR regexp_matches(_na_key, '[\p{Hiragana}\p{Katakana}]'))
             ELSE trim(regexp_replace(
                 CASE WHEN contains(_na_key, ',')
                      THEN list_transform([string_split(_na_without_nicknames(_na_key), ',')], lambda _na_parts: _na_turned_round(_na_parts))[1]
                      ELSE _na_without_nicknames(_na_key) END,
                 '(?:[^\pL\pM\pN''/,-]| [''/-]+|[''/-]+ )+', ' ', 'g'))
        END AS _na_clean
    FROM _na_keyed LEFT JOIN _na_places AS _na_p ON _na_p.country_key = _na_place
),
_na_tokens AS (
    SELECT *, len(_na_words) AS _na_count, unnest(_na_words) AS _na_word, generate_subscripts(_na_words, 1) AS _na_at
    FROM (SELECT *, string_split(replace(_na_clean, ',', ' '), ' ')[:30] AS _na_words FROM _na_spaced)
),
_na_roles AS (
    SELECT _na_tokens.* EXCLUDE (_na_words), coalesce(_na_w.family_odds, 0) AS _na_family_odds,
        _na_w.middle_odds AS _na_middle_odds, coalesce(_na_w.country_id + _na_w.country_share::DOUBLE, 0) AS _na_home,
        CASE WHEN _na_w.role = 'placeholder' OR _na_w.role = 'title' AND (_na_at < _na_count OR _na_count = 1 AND _na_w.family_odds < 1) THEN 'title'
             WHEN _na_w.role = 'prefix' AND (_na_at < _na_count OR _na_count = 1)
               OR _na_w.role = 'link' AND _na_count > 2 AND _na_at < _na_count AND (_na_at > 1 OR _na_w.marker < 0)
                  AND (_na_w.marker < 0 OR _na_word <> 'bin' OR _na_has_short_names IS NOT TRUE)
               OR _na_w.role = 'follower' AND _na_at > 1 AND (_na_count > 2 OR strlen(_na_word) > 3) THEN 'marker'
             WHEN _na_w.role = 'suffix' AND _na_at > 1 AND (_na_count > 2 OR strlen(_na_word) > 3) AND length(_na_word) > 1
               OR _na_w.role = 'credential' AND _na_at > 2
               OR _na_w.role = 'particle' AND _na_at > 1 AND _na_at < _na_count AND _na_has_short_names IS NOT TRUE THEN 'filler'
             WHEN _na_count > 2 AND _na_at > 1 AND regexp_matches(_na_word, '..(?:[oe]vna|[ое]вна|івна|ївна|ична)$') THEN 'daughter'
             WHEN _na_count > 2 AND _na_at > 1 AND regexp_matches(_na_word, '..(?:[oe]vich|[ое]вич|льич)$') THEN 'son'
             WHEN (_na_w.word IS NULL OR strlen(_na_word) < 5) AND regexp_matches(_na_word,
                 '\pN|^[^\pL]*$|^(?:[\p{Latin}\p{Cyrillic}\p{Greek}](?:[/-]+|$))+$|^[b-df-hj-np-tv-xz]{2,3}$') AND _na_word <> 'ng' THEN 'initial'
        END AS _na_skipped,
        CASE WHEN _na_skipped IN ('title', 'marker') THEN _na_w.marker
             WHEN _na_skipped = 'daughter' THEN -7 WHEN _na_skipped = 'son' THEN CASE WHEN strlen(_na_word) > length(_na_word) THEN 3 ELSE 1 END END AS _na_marker
    FROM _na_tokens LEFT JOIN _na_words AS _na_w ON _na_w.word = _na_word
),
_na_summed AS (
    SELECT _na_row, _na_is_given, _na_key, _na_born, _na_bad_year, _na_bad_country, _na_country_id, _na_has_short_names, _na_clean, _na_count,
        bit_or(CASE WHEN _na_skipped IS NULL THEN 1 << _na_at::INT ELSE 0 END) AS _na_kept,
        bit_or(CASE WHEN _na_skipped IN ('title', 'initial') THEN 1 << _na_at::INT ELSE 0 END) AS _na_doubts,
        sum(_na_marker) AS _na_markers,
        arg_min(_na_family_odds, CASE WHEN _na_skipped IS NULL THEN _na_at END) AS _na_head_odds,
        arg_max(_na_family_odds, CASE WHEN _na_skipped IS NULL THEN _na_at END) AS _na_tail_odds,
        arg_max(_na_home, CASE WHEN _na_skipped IS NULL AND _na_count > 1 THEN _na_family_odds + _na_at * 0.2501 END) AS _na_home,
        arg_min(coalesce(_na_middle_odds, 0), CASE WHEN _na_skipped IS NULL THEN _na_at END) AS _na_head_middle,
        arg_max(coalesce(_na_middle_odds, 0), CASE WHEN _na_skipped IS NULL THEN _na_at END) AS _na_tail_middle,
        sum(CASE WHEN _na_skipped IS NULL THEN _na_middle_odds END) AS _na_middles
    FROM _na_roles GROUP BY ALL
),
_na_ordered AS (
    SELECT _na_summed.*, _na_c.country_id AS _na_reading, coalesce(_na_c.culture, '') AS _na_culture,
        _na_c.joins_syllables IS TRUE AS _na_joins, _na_c.calls_by_last IS TRUE AS _na_by_last,
        _na_c.father_in_middle IS TRUE AS _na_fathers, _na_c.family_initials IS TRUE AS _na_no_family,
        bit_count(_na_kept) AS _na_size,
        CASE WHEN _na_size = _na_count THEN string_split(replace(_na_clean, ',', ' '), ' ')
             ELSE list_filter(string_split(replace(_na_clean, ',', ' '), ' ')[:30], lambda _na_word, _na_at: (_na_kept >> _na_at) & 1 = 1)
        END AS _na_names,
        _na_size > 1 AND NOT _na_is_given AND NOT contains(_na_clean, ',') AND _na_head_odds - _na_tail_odds + CASE
            WHEN strlen(_na_key) < 1.5 * length(_na_key) THEN coalesce(_na_c.family_first, -6)
            WHEN regexp_matches(_na_key, '^[\p{Han}\p{Hangul}]') THEN CASE WHEN contains(_na_key, ' ') THEN 4 ELSE 20 END
            WHEN regexp_matches(_na_key, '\p{Cyrillic}') THEN 0 ELSE -6 END > 0 AS _na_family_first,
        -- After a title or initials, what is left may be only a family name.
        _na_size = 0 OR NOT _na_is_given AND NOT _na_family_first AND CASE
            WHEN _na_size = 1 THEN _na_doubts > 0 AND _na_head_odds > CASE WHEN _na_no_family THEN 1.5 ELSE -1 END
            ELSE _na_doubts & ((_na_kept & -_na_kept) - 1) > 0 AND _na_head_odds > 1.5 END AS _na_nameless
    FROM _na_summed LEFT JOIN (FROM _na_places WHERE country_key = lower(country_code)) AS _na_c ON _na_c.country_id = CASE
        WHEN _na_country_id IS NULL THEN coalesce(_na_script_country(_na_key), floor(_na_home)::INT)
        -- A Chinese, Korean or Vietnamese name keeps its form abroad.
        WHEN floor(_na_home)::INT IN ({{CN}}, {{TW}}, {{KR}}, {{VN}}) AND NOT _na_has_short_names THEN floor(_na_home)::INT
        ELSE _na_country_id END
),
_na_parsed AS (
    SELECT _na_row, _na_key, _na_born, _na_bad_year, _na_bad_country, _na_country_id, _na_culture, _na_joins, _na_by_last, _na_size,
        CASE WHEN _na_country_id IS NULL AND _na_size > 1 AND NOT _na_is_given THEN _na_home ELSE 0 END AS _na_hint,
        CASE WHEN _na_nameless THEN NULL WHEN _na_is_given OR _na_size = 1 THEN _na_names
             WHEN _na_family_first THEN _na_names[2:] ELSE _na_names[:-2] END AS _na_givens,
        coalesce(_na_markers, 0) + coalesce(_na_e.weight, 0) AS _na_clues,
        CASE WHEN _na_size < 2 OR _na_joins OR _na_by_last OR _na_nameless THEN 0
             WHEN _na_family_first THEN CASE WHEN _na_size > 2 THEN _na_tail_middle ELSE 0 END
             ELSE least(round(coalesce(_na_middles, 0) - _na_head_middle
                              - CASE WHEN _na_is_given OR _na_no_family THEN 0 ELSE _na_tail_middle END, 1),
                        CASE WHEN _na_fathers OR _na_no_family THEN 0 ELSE 3 END) END AS _na_middle_clues,
        CASE WHEN NOT _na_nameless THEN NULL WHEN coalesce(_na_key, '') = '' THEN 'blank'
             WHEN NOT regexp_matches(_na_key, '\pL') OR _na_size = 0 AND regexp_matches(_na_key, '\pN') THEN 'digits or symbols'
             WHEN _na_clean = '' THEN 'placeholder' WHEN _na_size = 0 THEN 'initials or titles only'
             ELSE 'no given name, only a family name' END AS _na_fault
    FROM _na_ordered LEFT JOIN _na_endings AS _na_e ON _na_e.culture = _na_culture AND _na_e.ending = CASE
        WHEN NOT _na_is_given AND (_na_size > 1 OR _na_nameless)
        THEN regexp_extract(substr(_na_names[CASE WHEN _na_family_first THEN 1 ELSE -1 END], 3), '(?:{{endings}})$') END
),
-- What to look up, best first: the whole cell, all given names, the main one, and each without accents or hyphens.
_na_candidates AS (
    SELECT * EXCLUDE (_na_keys, _na_givens, _na_phrase, _na_key, _na_size, _na_by_last), unnest(_na_keys) AS _na_candidate, generate_subscripts(_na_keys, 1) AS _na_choice
    FROM (
        SELECT *, _na_givens[CASE WHEN _na_by_last THEN -1 ELSE 1 END] AS _na_main,
            CASE WHEN len(_na_givens) > 1 THEN _na_givens[1] || ' ' || _na_givens[2] END AS _na_phrase,
            CASE WHEN _na_joins THEN coalesce(_na_phrase, _na_main) ELSE _na_main END AS _na_unseen,
            CASE WHEN _na_phrase IS NULL AND regexp_full_match(_na_main, '[a-z]+') THEN [_na_key, nullif(_na_main, _na_key)]
                 ELSE [_na_key, _na_phrase, _na_spelling(_na_phrase, _na_joins), CASE WHEN NOT _na_joins OR _na_phrase IS NULL THEN _na_main END,
                       _na_spelling(_na_unseen, true),
                       CASE WHEN NOT _na_joins THEN _na_spelling(split_part(_na_main, '-', 1), true) END] END AS _na_keys
        FROM _na_parsed
    )
),
_na_found AS (
    SELECT _na_row, _na_bad_year, _na_bad_country, _na_country_id, _na_culture, _na_joins, _na_unseen, _na_clues, _na_middle_clues, _na_fault,
        _na_candidate,
        -- Several words count as one name only by the country's own row: Andrea Maria is not Italian.
        CASE WHEN _na_n.points IS NOT NULL AND (_na_l.points IS NOT NULL AND _na_country_id IS NOT NULL OR NOT contains(_na_candidate, ' ')
                  OR _na_country_id IS NULL OR _na_joins AND _na_choice > 1) THEN _na_choice END AS _na_rank,
        CASE WHEN _na_country_id IS NOT NULL THEN coalesce(_na_y.points, _na_l.points, _na_n.points)
             WHEN _na_choice = 1 OR _na_l.points IS NULL THEN _na_n.points
             ELSE round(_na_n.points + (_na_l.points - _na_n.points) * (_na_hint % 1))::SMALLINT END AS _na_points,
        CASE WHEN _na_country_id IS NULL THEN _na_n.evidence_count
             ELSE coalesce(_na_y.evidence_count, _na_l.evidence_count, _na_n.evidence_count) END AS _na_people,
        _na_country_id IS NOT NULL AND _na_l.is_local IS TRUE AS _na_is_local
    FROM _na_candidates
    LEFT JOIN _na_names AS _na_n ON _na_n.name_key = _na_candidate
    LEFT JOIN _na_cells AS _na_l ON _na_l.cell = 256::BIGINT * _na_n.name_id + coalesce(_na_country_id, floor(_na_hint)::INT)
    LEFT JOIN _na_years AS _na_y ON _na_y.cell = _na_l.cell AND _na_y.period = _na_born // 5
    WHERE _na_choice = 1 OR _na_candidate IS NOT NULL
),
_na_chosen AS (
    SELECT _na_row, _na_bad_year, _na_bad_country, _na_country_id, _na_culture, _na_joins, _na_unseen, _na_clues, _na_middle_clues, _na_fault,
        min(_na_rank) AS _na_best, arg_min(_na_candidate, _na_rank) AS _na_known, arg_min(_na_points, _na_rank) AS _na_known_points,
        arg_min(_na_people, _na_rank) AS _na_known_people, arg_min(_na_is_local, _na_rank) AS _na_known_locally
    FROM _na_found GROUP BY ALL
),
_na_scored AS (
    SELECT *,
        -- DuckDB runs a correlated subquery once for each distinct spelling, and not at all for known names.
        (SELECT sum(_na_g.points) / 10000
         FROM (SELECT unnest(_na_features(_na_spelling(_na_missed, _na_missed_joins), _na_missed_culture)) AS _na_feature WHERE _na_missed IS NOT NULL)
         JOIN _na_weights AS _na_g ON _na_g.feature = _na_feature) AS _na_guess,
        CASE WHEN _na_best = 1 THEN 0 WHEN contains(_na_known, ' ') THEN _na_clues ELSE _na_clues + _na_middle_clues END AS _na_extra
    FROM (
        SELECT *, CASE WHEN _na_best IS NULL THEN _na_unseen END AS _na_missed, _na_best IS NULL AND _na_joins AS _na_missed_joins,
            CASE WHEN _na_best IS NULL THEN nullif(_na_culture, '') END AS _na_missed_culture
        FROM _na_chosen
    )
),
_na_answers AS (
    SELECT *, CASE
        WHEN _na_best IS NOT NULL AND _na_extra = 0 THEN _na_known_points / 10000
        WHEN _na_best IS NOT NULL OR _na_missed IS NOT NULL OR abs(_na_extra) >= 3 THEN round(0.0001 + 0.9998 * _na_logistic(
            coalesce(_na_logit(_na_known_points / 10000), _na_guess, 0) + _na_extra), 4) END AS _na_maleness
    FROM _na_scored
)
