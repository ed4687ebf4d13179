-- Second stage: which of the name words are given names, and what the others add.

_na_ends AS (
    SELECT _na_cleaned.*, coalesce(_na_h.family_odds, 0) AS _na_head_odds,
        coalesce(_na_t.family_odds, 0) AS _na_tail_odds,
        coalesce(_na_h.eastern_odds, 0) AS _na_head_eastern, coalesce(_na_t.eastern_odds, 0) AS _na_tail_eastern,
        _na_h.home AS _na_head_home, _na_t.home AS _na_tail_home, _na_t.middle_odds AS _na_tail_middle,
        _na_is_clean AND (_na_size = 1 OR (_na_h.starts_phrase AND _na_t.ends_phrase) IS NOT TRUE) AS _na_is_no_phrase
    FROM _na_cleaned
    LEFT JOIN _na_words AS _na_h ON _na_h.word = _na_head
    LEFT JOIN _na_words AS _na_t ON _na_t.word = _na_tail
),
_na_ordered AS (
    SELECT _na_ends.*, _na_c.country_id::UTINYINT AS _na_reading,
        coalesce(_na_c.culture, '') AS _na_culture, _na_c.joins_syllables IS TRUE AS _na_joins,
        _na_c.calls_by_last IS TRUE AS _na_by_last, _na_c.father_in_middle AS _na_fathers,
        _na_c.family_initials AS _na_no_family,
        _na_size > 1 AND NOT _na_is_given AND NOT _na_is_turned AND CASE
            WHEN NOT _na_is_clean AND regexp_matches(_na_head, '^[{{han}}]')
                THEN CASE WHEN contains(_na_key, ' ') THEN 4 + _na_head_eastern - _na_tail_eastern ELSE 1 END
            WHEN NOT _na_is_clean AND regexp_matches(_na_head, '^[а-џ]') THEN _na_head_odds - _na_tail_odds
            -- Whoever spaces a given name's syllables is writing for the West, and likelier to follow its order.
            WHEN _na_c.joins_syllables THEN _na_c.family_first - 1.5 * (_na_size > 2)::INT
                -- Any common syllable reaches 3, from the profiles whose two name fields are swapped.
                + 1.5 * (greatest(_na_head_eastern, 3) - greatest(_na_tail_eastern, 3))
                + (_na_head_odds - _na_tail_odds) / 2
                    + 3 * (_na_has_syllables(_na_tail)::INT - _na_has_syllables(_na_head)::INT)
            WHEN _na_c.country_id = {{JP}} THEN _na_c.family_first + _na_head_eastern - _na_tail_eastern
            ELSE coalesce(_na_c.family_first, -6) + _na_head_odds - _na_tail_odds END > 0 AS _na_family_first
    -- The culture that the name is read in. A Chinese, Korean or Vietnamese name keeps its form abroad.
    FROM _na_ends LEFT JOIN _na_cultures AS _na_c ON _na_c.country_id = CASE
        WHEN _na_country_id IN ({{CN}}, {{TW}}, {{HK}}, {{KR}}, {{VN}}, {{JP}}) THEN _na_country_id
        WHEN _na_head_eastern > 3 AND _na_size > 1 AND (_na_tail_odds <= 0 OR _na_head_odds > 1)
            AND _na_head_home // 100 NOT IN ({{JP}}, {{VN}}) AND _na_sounds_east_asian(_na_tail)
            THEN CASE WHEN _na_head_home // 100 = {{KR}} THEN {{KR}} ELSE {{CN}} END
        WHEN _na_head_home // 100 = {{VN}} AND _na_size > 1 THEN {{VN}}
        WHEN _na_country_id IS NULL THEN coalesce(
            CASE WHEN NOT _na_is_clean THEN _na_script_country(_na_key) END,
            CASE WHEN _na_head_odds > greatest(1, _na_tail_odds + 2) THEN _na_head_home // 100 END,
            _na_tail_home // 100)
        WHEN _na_size > 1 AND _na_tail_home // 100 IN ({{CN}}, {{TW}}, {{HK}}, {{KR}}, {{VN}}) THEN _na_tail_home // 100
        ELSE _na_country_id END
),
_na_split AS (
    SELECT *, CASE
            WHEN _na_is_given THEN _na_head
            -- After a title or initials, what is left may be only a family name.
            WHEN _na_size = 1 THEN CASE WHEN _na_lost_at IS NULL OR _na_head_odds <= CASE WHEN _na_no_family THEN 1.5
                ELSE -1 END THEN _na_head END
            WHEN _na_family_first THEN coalesce(_na_second, _na_tail)
            WHEN _na_lost_at = 1 AND _na_head_odds > 1.5 THEN NULL
            ELSE _na_head END AS _na_first_given,
        CASE WHEN _na_family_first THEN CASE WHEN _na_size > 2 THEN coalesce(_na_penultimate, _na_tail) END
             WHEN _na_is_given AND _na_size = 2 THEN _na_tail ELSE _na_second END AS _na_second_given,
        CASE WHEN _na_joins OR _na_by_last OR _na_size < 2 THEN NULL
             WHEN _na_family_first THEN CASE WHEN _na_size > 2 THEN _na_tail_middle END
             -- Where there are no family names, the last word is a given name too.
             WHEN _na_is_given OR _na_no_family THEN coalesce(_na_second_odds, 0) + coalesce(_na_tail_middle, 0)
             ELSE _na_second_odds END AS _na_middle_odds
    FROM _na_ordered
),
_na_parsed AS (
    SELECT _na_row, _na_key, _na_born, _na_country_id, _na_ignored::TINYINT AS _na_ignored, _na_reading, _na_joins,
        _na_first_given || ' ' || _na_second_given AS _na_phrase,
        CASE WHEN _na_second_given IS NULL OR _na_first_given IS NULL THEN _na_first_given
             WHEN _na_joins THEN _na_first_given || ' ' || _na_second_given
             WHEN NOT _na_by_last THEN _na_first_given
             WHEN _na_family_first OR _na_is_given THEN _na_tail
                 ELSE coalesce(_na_penultimate, _na_second) END AS _na_main,
        _na_is_no_phrase AND NOT (_na_is_given AND _na_size > 1)
            AND regexp_full_match(_na_first_given, '[a-z]+') AS _na_is_simple,
        CASE WHEN _na_country_id IS NULL AND _na_size > 1 AND NOT _na_is_given THEN CASE
            WHEN _na_family_first THEN CASE WHEN _na_head_odds > -1 THEN _na_head_home END
            WHEN _na_tail_odds > -1 THEN _na_tail_home END END AS _na_hint,
        _na_markers + coalesce(_na_e.weight, 0) AS _na_clues,
        -- A male middle name says nothing where it is usually the father's.
        CASE WHEN _na_middle_odds < 0 OR _na_middle_odds > 0 AND (_na_fathers OR _na_no_family) IS NOT TRUE
             THEN _na_middle_odds ELSE 0 END AS _na_middle_clues,
        -- A position in the list of reasons. Every join copies the row, so text here would cost.
        CASE WHEN _na_first_given IS NOT NULL THEN NULL WHEN coalesce(_na_key, '') = '' THEN 1
             WHEN _na_size > 0 THEN 2
             WHEN contains('|{{placeholders}}|', '|' || _na_key || '|') THEN 3
             WHEN regexp_matches(_na_key, '\d|^[^{{letters}}]*$') THEN 4
             ELSE 5 END::TINYINT AS _na_fault
    FROM _na_split
    LEFT JOIN _na_endings AS _na_e ON _na_e.culture = _na_culture AND _na_e.ending = CASE
        WHEN NOT _na_is_given AND (_na_size > 1 OR _na_first_given IS NULL)
        THEN regexp_extract(substr(CASE WHEN _na_family_first THEN _na_head ELSE _na_tail END, 3),
            '(?:{{endings}})$') END
),
