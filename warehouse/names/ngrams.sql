-- A name's spelling, its n-grams, and the sum of their weights.

-- What the character models read: no accents, and words apart, except where syllables are spaced at will.
CREATE OR REPLACE MACRO _na_spelling(_na_key, _na_joins_syllables) AS
    trim(regexp_replace(replace(_na_without_accents(_na_key), '''', ''), '[ .-]+',
                        CASE WHEN _na_joins_syllables THEN '' ELSE ' ' END, 'g'));

-- From each position, the next 2 to 5 characters; 1 to 4 outside ASCII, where one can be a whole syllable. Near the end
-- the longer ones run out and repeat the shorter, which gives the ending the extra say that it deserves.
CREATE OR REPLACE MACRO _na_grams(_na_marked) AS
    list_transform(range(4 * length(_na_marked) - 4), lambda _na_at: substr(
        _na_marked, (_na_at >> 2) + 1,
        (_na_at & 3) + CASE WHEN strlen(_na_marked) = length(_na_marked) THEN 2 ELSE 1 END));

-- A name's two ends have a second weight in each naming culture. The bare prefixes are the intercepts.
-- Pass a column, not an expression: the lambdas would work it out again for every piece.
CREATE OR REPLACE MACRO _na_culture_features(_na_spelt, _na_culture) AS
    CASE WHEN _na_culture IS NOT NULL THEN list_transform(
        range(-least(length(_na_spelt), 6), least(length(_na_spelt), 6) + 1),
        lambda _na_size: _na_culture || CASE WHEN _na_size < 0 THEN ':' || right(_na_spelt, -_na_size) || '$'
                                             WHEN _na_size > 0 THEN ':^' || left(_na_spelt, _na_size) ELSE ':' END) END;

CREATE OR REPLACE MACRO _na_world_features(_na_spelt) AS list_append(_na_grams('^' || _na_spelt || '$'), '');

CREATE OR REPLACE MACRO _na_features(_na_spelt, _na_culture) AS
    list_concat(_na_world_features(_na_spelt), _na_culture_features(_na_spelt, _na_culture));

-- The log odds of male for each `spelling` and `culture` of one relation, by the `feature` and `weight` of another.
-- Decimals add up to the same sum in any order.
CREATE OR REPLACE MACRO _na_spelling_odds(_na_spellings, _na_ngram_weights) AS TABLE
WITH _na_numbered AS MATERIALIZED (
    SELECT *, row_number() OVER () AS spelling_id FROM (SELECT DISTINCT spelling, culture FROM query_table(_na_spellings))
),
_na_sums AS (
    SELECT spelling_id, sum(weight::DECIMAL(9, 4))::DOUBLE AS log_odds
    FROM (SELECT spelling_id, unnest(_na_features(spelling, culture)) AS feature FROM _na_numbered)
    JOIN query_table(_na_ngram_weights) USING (feature) GROUP BY spelling_id
)
SELECT spelling, culture, coalesce(log_odds, 0) AS log_odds FROM _na_numbered LEFT JOIN _na_sums USING (spelling_id);
