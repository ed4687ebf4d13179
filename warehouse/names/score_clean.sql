-- First stage of scoring: from each cell of `_na_input` to its name words, with what the other words say of its sex.
-- One or two plain words, the usual cell, have nothing to clean and go round the costly part.

_na_read AS (
    SELECT *, CASE WHEN _na_is_plain THEN lower(_na_text) ELSE _na_even_text(left(_na_text, 300)) END AS _na_key,
        _na_country_key(_na_country) AS _na_place,
        TRY_CAST(regexp_extract(_na_year, '(?:^|\D)((?:18|19|20)\d\d)(?:\D|$|\d{4}$)', 1) AS INT) AS _na_born
    FROM (
        SELECT *, strlen(_na_text) < 100
            AND regexp_full_match(_na_text, '{{plain_word}}(?: {{plain_word}})?') IS TRUE AS _na_is_plain
        FROM _na_input
    )
),
_na_keyed AS MATERIALIZED (
    SELECT _na_row, _na_is_given, _na_key, _na_head, _na_tail, _na_born, _na_p.country_id AS _na_country_id,
        _na_p.joins_syllables OR _na_p.calls_by_last AS _na_has_short_names,
        -- What was given but not understood: 1 for the country, 2 for the year.
        CASE WHEN _na_p.country_id IS NULL AND _na_place IS NOT NULL THEN 1 ELSE 0 END
            + CASE WHEN _na_born IS NULL AND trim(_na_year) <> '' THEN 2 ELSE 0 END AS _na_ignored,
        _na_is_plain AND _na_first.word IS NULL AND _na_last.word IS NULL AS _na_is_clean
    FROM (
        SELECT *, _na_first_word(_na_key) AS _na_head, substr(_na_key, instr(_na_key, ' ') + 1) AS _na_tail
        FROM _na_read
    )
    LEFT JOIN _na_places AS _na_p ON _na_p.country_key = _na_place
    LEFT JOIN _na_roles AS _na_first ON _na_first.word = _na_head
    LEFT JOIN _na_roles AS _na_last ON _na_last.word = _na_tail
),
_na_rearranged AS (
    SELECT * EXCLUDE (_na_bare), CASE
        WHEN _na_key IS NULL OR contains('|{{placeholders}}|', '|' || _na_key || '|') THEN ''
        WHEN len(_na_bare) > 1 THEN _na_turned_round(_na_bare)
        WHEN _na_is_given OR NOT regexp_full_match(_na_key, '[{{han}}][{{han}}{{kana}}]+') THEN _na_bare[1]
        ELSE _na_family_apart(_na_key, _na_country_id = {{JP}} OR regexp_matches(_na_key, '[{{kana}}]'))
        END AS _na_turned
    FROM (
        SELECT *, string_split(_na_without_asides(_na_key), ',') AS _na_bare
        FROM _na_keyed WHERE _na_is_clean IS NOT TRUE
    )
),
_na_spaced AS (
    SELECT *, contains(_na_turned, ',') AS _na_is_turned,
        -- A word starts with a letter, so `given_name` can never be a spreadsheet's formula.
        string_split(trim(regexp_replace(
            ' ' || _na_turned || ' ', '[''/-]*[{{symbols}}][{{symbols}}''/-]*', ' ', 'g')), ' ')[:30] AS _na_parts
    FROM _na_rearranged
),
_na_tokens AS (
    SELECT _na_token.*, _na_r.marker AS _na_marker, CASE
        WHEN _na_r.role = 'placeholder' THEN 'title'
        WHEN _na_r.role = 'title' AND CASE WHEN _na_count = 1 THEN _na_r.marker <> 0
            ELSE _na_at < _na_count AND (_na_at = 1 OR _na_has_short_names IS NOT TRUE) END THEN 'title'
        WHEN CASE _na_r.role
            WHEN 'prefix' THEN _na_at < _na_count OR _na_count = 1
            WHEN 'link' THEN _na_count > 2 AND _na_at < _na_count
                AND (_na_r.marker < 0 OR _na_at > 1 AND (_na_word <> 'bin' OR _na_has_short_names IS NOT TRUE))
            WHEN 'follower' THEN _na_at > 1 AND (_na_count > 2 OR strlen(_na_word) > 3)
            WHEN 'credential' THEN _na_at > 2 AND _na_has_short_names IS NOT TRUE
            WHEN 'particle' THEN _na_at > 1 AND _na_at < _na_count AND _na_has_short_names IS NOT TRUE END THEN 'aside'
        WHEN _na_count > 2 AND _na_at > 1 AND regexp_matches(_na_word, '..(?:[oe]vna|[оеії]вна|ична)$') THEN 'daughter'
        WHEN _na_count > 2 AND _na_at > 1 AND regexp_matches(_na_word, '..(?:[oe]vich|[ое]вич|льич)$') THEN 'son'
        -- Syllables that look like initials.
        WHEN _na_word IN ('ng', 'lv') OR _na_has_short_names AND _na_count > 2 AND _na_word IN ('a', 'i', 'o', 'u')
            THEN NULL
        WHEN regexp_matches(_na_word, '\d|^[''/-]*$|^[/-]*(?:[{{letters}}](?:[/-]+|$))+$|^[b-df-hj-np-tv-xz]{2,3}$')
            THEN 'initial' END AS _na_skipped
    FROM (
        SELECT * EXCLUDE (_na_parts, _na_turned, _na_is_clean, _na_head, _na_tail), len(_na_parts) AS _na_count,
            unnest(_na_parts) AS _na_word, unnest(range(1, len(_na_parts) + 1)) AS _na_at
        FROM _na_spaced
    ) AS _na_token LEFT JOIN _na_roles AS _na_r ON _na_r.word = _na_word
),
_na_gathered AS (
    SELECT _na_row, _na_is_given, _na_key, _na_born, _na_country_id, _na_ignored, _na_is_turned,
        -- Each word carries its position, since sorting these short lists is quicker than an ordered aggregate.
        list_transform(list_sort(list(chr(64 + _na_at::INT) || _na_word) FILTER (_na_skipped IS NULL)),
            lambda _na_kept: _na_kept[2:]) AS _na_kept_words,
        -- A Latin -ovich may be a family name, which women bear too.
        sum(CASE _na_skipped WHEN 'title' THEN _na_marker WHEN 'aside' THEN _na_marker WHEN 'daughter' THEN -7
                WHEN 'son' THEN CASE WHEN _na_word LIKE '%h' THEN 1 ELSE 4 END ELSE 0 END)::FLOAT AS _na_markers,
        min(CASE WHEN _na_skipped IN ('title', 'initial') THEN _na_at END) AS _na_lost_at
    FROM _na_tokens GROUP BY _na_row, _na_is_given, _na_key, _na_born, _na_country_id, _na_ignored, _na_is_turned
),
_na_cleaned AS (
    SELECT _na_row, _na_is_given, _na_key, _na_born, _na_country_id, _na_ignored, true AS _na_is_clean,
        false AS _na_is_turned, 0 AS _na_markers, NULL AS _na_lost_at, 1 + contains(_na_key, ' ')::INT AS _na_size,
        _na_head, _na_tail, NULL AS _na_second, NULL AS _na_penultimate, NULL AS _na_second_odds
    FROM _na_keyed WHERE _na_is_clean
    UNION ALL
    SELECT _na_row, _na_is_given, _na_key, _na_born, _na_country_id, _na_ignored, false, _na_is_turned,
        _na_markers, _na_lost_at, coalesce(len(_na_kept_words), 0)::INT, _na_kept_words[1], _na_kept_words[-1],
        CASE WHEN len(_na_kept_words) > 2 THEN _na_kept_words[2] END,
        CASE WHEN len(_na_kept_words) > 3 THEN _na_kept_words[-2] END,
        _na_m.middle_odds
    FROM _na_gathered LEFT JOIN _na_words AS _na_m
        -- Joining on '' rather than NULL lets DuckDB skip the table's row groups.
        ON _na_m.word = coalesce(CASE WHEN len(_na_kept_words) > 2 THEN _na_kept_words[2] END, '')
),
