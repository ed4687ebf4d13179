-- The steps of an explanation that show the sources' rows. They come from `evidence`, which holds no private list.

CREATE VIEW _na_evidence AS FROM evidence;
CREATE VIEW _na_pooled_spellings AS FROM pooled_spellings;
CREATE VIEW _na_private_lists AS SELECT source_id FROM sources WHERE status = 'loaded' AND note LIKE 'private;%';

-- In: `_na_findings`. Out: the rows of `evidence` that count toward each known `given_name`.
CREATE MACRO _na_source_rows(_na_facts) AS TABLE
WITH _na_names AS MATERIALIZED (
    SELECT DISTINCT given_name, coalesce(_na_aliases.name_key, given_name) AS name_key
    FROM query_table(_na_facts) LEFT JOIN _na_aliases ON folded_key = given_name WHERE world_count IS NOT NULL
),
_na_all_spellings AS (
    SELECT given_name, name_key AS spelling, NULL AS only_source, false AS is_lookalike FROM _na_names
    UNION ALL
    SELECT given_name, spelling, source_id, relation = 'lookalike'
    FROM _na_names JOIN _na_pooled_spellings USING (name_key)
),
_na_spellings AS MATERIALIZED (FROM _na_planned_as_small('_na_all_spellings')),
_na_spelt_rows AS MATERIALIZED (FROM _na_evidence WHERE name_key IN (SELECT spelling FROM _na_spellings))
SELECT given_name, is_lookalike, _na_spelt_rows.*, coalesce(male_count, 0) + coalesce(female_count, 0) AS people
FROM _na_spellings JOIN _na_spelt_rows ON name_key = spelling AND coalesce(only_source, source_id) = source_id;

CREATE MACRO _na_statement(_na_kind, _na_men, _na_women, _na_male_share) AS CASE
    WHEN _na_kind IN ('births', 'residents') THEN format('{}: {}', _na_kind,
        concat_ws(' and ', format('{:,} male', _na_men::BIGINT), format('{:,} female', _na_women::BIGINT)))
    WHEN _na_kind = 'share' THEN format('a share: {:.0f}% male', 100 * _na_male_share)
    WHEN _na_male_share = 1 THEN 'a label: male' WHEN _na_male_share = 0 THEN 'a label: female'
    WHEN _na_male_share > 0.5 THEN 'a label: mostly male' WHEN _na_male_share < 0.5 THEN 'a label: mostly female'
    ELSE 'a label: both sexes' END;

-- In: `_na_findings`. Out: a step for each source, spelling and country, with its male share as recorded. The years
-- are summed, and other countries of which a source says the same share a step.
CREATE MACRO _na_source_steps(_na_facts) AS TABLE
WITH _na_summed AS (
    SELECT given_name, source_id, name_key, country_code, sum(people) AS people_counted,
        CASE WHEN bool_or(is_lookalike) THEN ' That seems to be another name, so it only counts worldwide.' END AS doubt,
        round(coalesce(weighted_avg(male_share, nullif(people, 0)), avg(male_share)), 4) AS share,
        _na_statement(kind, sum(male_count), sum(female_count), share) AS statement,
        CASE WHEN min(birth_year) = max(birth_year) THEN format(', born in {}', min(birth_year))
             ELSE format(', born from {} to {}', min(birth_year), max(birth_year)) END AS years
    FROM _na_source_rows(_na_facts) GROUP BY given_name, source_id, name_key, kind, origin, country_code
)
SELECT row_id,
    CASE WHEN _na_fact.country_code IS NULL OR _na_fact.country_code = _na_summed.country_code THEN 'source'
         ELSE 'source elsewhere' END AS step,
    concat(source_id, ' has “', name_key, '” ',
        coalesce('in ' || string_agg(DISTINCT _na_summed.country_code, ', ' ORDER BY _na_summed.country_code),
                 'with no country'),
        ', as ', statement, years, '.', doubt) AS detail,
    share AS maleness, -people_counted::BIGINT AS position
FROM query_table(_na_facts) AS _na_fact JOIN _na_summed USING (given_name)
GROUP BY row_id, step, source_id, name_key, statement, years, doubt, share, people_counted,
    _na_summed.country_code IS NULL
UNION ALL BY NAME
SELECT row_id, 'source' AS step, 'An export leaves the sources’ rows out. The release that it came from shows them.' AS detail
FROM query_table(_na_facts) WHERE world_count IS NOT NULL AND NOT EXISTS (FROM _na_evidence)
UNION ALL BY NAME
SELECT row_id, 'private lists' AS step, 'They count too, wherever they have the name. Their rows are never shown.' AS detail
FROM query_table(_na_facts) WHERE world_count IS NOT NULL AND EXISTS (FROM _na_private_lists);
