-- `_na_word_uses` for a release from before it had that macro.
CREATE TEMP MACRO IF NOT EXISTS _na_word_uses(_na_keys) AS TABLE
SELECT _na_asked.word, family_odds, evidence_count
FROM (SELECT DISTINCT word FROM query_table(_na_keys)) AS _na_asked
LEFT JOIN _na_words ON _na_words.word = folded_key(_na_asked.word)
LEFT JOIN (FROM predictions WHERE country_code IS NULL AND name_key IN (SELECT word FROM query_table(_na_keys)))
    ON name_key = _na_asked.word
