-- A listed word that is also a common given name (Dean, Ed, Major) or family name stays a name.
WITH counted AS (
    SELECT unit AS word, bearers - web_bearers AS counted_bearers FROM pooled_evidence WHERE place = ''
)
SELECT word, arg_max(role, (certain, role)) AS role, arg_max(marker, (certain, role)) AS marker
FROM (SELECT * REPLACE (name_key(word) AS word) FROM listed_words)
LEFT JOIN counted USING (word) LEFT JOIN _na_words USING (word)
WHERE length(word) > 1 AND (
    certain OR role IN ('particle', '') OR regexp_full_match(word, '[b-df-hj-np-tv-xz]+|i+|iv')
    OR coalesce(counted_bearers, 0) < 1500
        AND (role = 'title' OR coalesce(family_odds, 0) BETWEEN -1 AND 0.5 OR word LIKE 'esq%'))
GROUP BY ALL
