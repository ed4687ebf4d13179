-- The same pairs that `pooled_evidence` sums over. Explanations and the answers by birth year read them.
WITH counted_toward AS (
    SELECT unnest(units_of(name_key)) AS unit, name_key AS spelling, source_id, NULL AS relation
    FROM spelling_uses WHERE NOT is_romanised
    UNION ALL
    SELECT unit, spelling, source_id, 'accents' FROM borrowed_totals
    UNION ALL
    SELECT name_key, spelling, source_id, 'romanised' FROM romanised_spellings
), answered AS (
    SELECT name_key, _na_joined(name_key) AS unit
    FROM (SELECT name_key FROM spelling_uses UNION SELECT name_key FROM romanised_spellings)
    ANTI JOIN stray_spellings USING (name_key)
), lookalikes AS (
    SELECT DISTINCT own.name_key, other.name_key AS spelling, source_id, 'lookalike' AS relation
    FROM lookalike_spellings AS own JOIN spelling_uses AS other
        ON other.folded_key = folded_key(own.name_key) AND other.country_code = own.country_code
    WHERE people > 0
)
SELECT name_key, spelling, source_id,
    max(coalesce(lookalikes.relation, counted_toward.relation,
                 if(_na_joined(spelling) = unit, 'separators', 'accents'))) AS relation
FROM answered JOIN counted_toward USING (unit) LEFT JOIN lookalikes USING (name_key, spelling, source_id)
WHERE spelling <> name_key GROUP BY ALL
