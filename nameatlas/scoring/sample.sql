-- How much like names the cells of each column are. `_na_sample` has the columns `heading` and `cell`.
WITH _na_cell_words AS (
    SELECT heading, cell, unnest(regexp_extract_all(spaced, '[\pL\pM]{2,}|\p{Lo}')) AS word
    -- A whole Korean or Chinese name has no space after its family name.
    FROM (SELECT *, regexp_replace(name_key(cell), '^([가-힣]|\p{Han})([가-힣]{2}|\p{Han}{1,2})$', '\1 \2') AS spaced
        FROM _na_sample)
),
_na_judged_words AS (
    SELECT heading, cell, coalesce(family_odds, 0) AS odds,
        odds <= {{surely_given}} OR (odds < 0 AND coalesce(evidence_count, 0) >= {{fewest_bearers}})
            -- Few given names in Han are counted, but one follows a common family name.
            OR (odds <= 0 AND regexp_matches(word, '\p{Han}')
                AND max(odds) OVER (PARTITION BY heading, cell) >= {{surely_family}}) AS is_given
    FROM _na_cell_words JOIN _na_word_uses('_na_cell_words') USING (word)
),
_na_judged_cells AS (
    SELECT heading, count(*) AS words, avg(odds) AS odds, avg(is_given::INT) AS given_words
    FROM _na_judged_words GROUP BY heading, cell
)
SELECT heading, count(*) FILTER (given_words > 0) AS cells_with_a_given_name,
    avg(given_words) AS given_words, avg(odds) AS family_odds, avg(words) AS words
FROM _na_judged_cells GROUP BY heading
