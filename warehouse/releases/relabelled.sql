-- The rows of `predictions` whose label or override differs between the releases attached as `old` and `new`.
-- A change is put down to the sources whose evidence for that name and country changed; failing that, to those whose
-- evidence for the name changed elsewhere; failing that, to a private list or the refitted models.
CREATE TEMP MACRO label_of(maleness) AS
    CASE WHEN maleness >= {{male_from}} THEN 'male' WHEN maleness <= {{female_up_to}} THEN 'female'
         WHEN maleness IS NOT NULL THEN 'neither' END;

WITH paired AS (
    SELECT
        name_key,
        coalesce(a.country_code, b.country_code) AS country_code,
        label_of(a.maleness) AS label_before,
        label_of(b.maleness) AS label_after,
        round(a.maleness::DOUBLE, 3) AS maleness_before,
        round(b.maleness::DOUBLE, 3) AS maleness_after,
        greatest(a.evidence_count, b.evidence_count) AS evidence_count,
        'country' IN (a.basis, b.basis) OR place = '' AS has_own_evidence,
        ('override' IN (a.basis, b.basis) AND (a.maleness, a.basis) IS DISTINCT FROM (b.maleness, b.basis)) IS TRUE
            AS by_override
    FROM (SELECT *, coalesce(country_code, '') AS place FROM old.predictions) a
    FULL JOIN (SELECT *, coalesce(country_code, '') AS place FROM new.predictions) b USING (name_key, place)
),
relabelled AS MATERIALIZED (FROM paired WHERE label_before <> label_after OR by_override),
statements AS (
    SELECT 1 AS side, name_key, country_code, source_id, male_count, female_count, male_share FROM old.evidence
    UNION ALL
    SELECT -1, name_key, country_code, source_id, male_count, female_count, male_share FROM new.evidence
),
changed AS (
    SELECT name_key, country_code, source_id
    FROM statements SEMI JOIN relabelled USING (name_key)
    GROUP BY ALL
    HAVING sum(side * hash(male_count, female_count, male_share)::HUGEINT) <> 0
),
changed_here AS (
    SELECT name_key, country_code, string_agg(source_id, ' ' ORDER BY source_id) AS sources FROM changed GROUP BY ALL
),
changed_anywhere AS (
    SELECT name_key, string_agg(DISTINCT source_id, ' ' ORDER BY source_id) AS sources FROM changed GROUP BY ALL
)
SELECT r.* EXCLUDE (has_own_evidence, by_override),
    CASE WHEN by_override THEN 'overrides' ELSE coalesce(here.sources, anywhere.sources, '{{otherwise}}') END AS changed_by
FROM relabelled r
LEFT JOIN changed_here here ON r.name_key = here.name_key AND r.country_code = here.country_code
LEFT JOIN changed_anywhere anywhere ON r.name_key = anywhere.name_key
ORDER BY NOT by_override, anywhere.sources IS NULL, NOT r.has_own_evidence, r.evidence_count DESC, r.name_key,
    r.country_code
