-- The web is `names-dataset`: what people typed as their first name. So its ranks hold family names, titles, nicknames
-- and ornaments such as Giørgi. Leaves counted_names, and web_ranks without those.

CREATE TEMP TABLE counted_names AS SELECT name_key, sum(male + female) AS people FROM head_counts GROUP BY ALL;

CREATE TEMP TABLE web_ranks AS
WITH ranked AS (
    FROM given_name_spread WHERE rank <= {{worst_rank}} AND length(name_key) >= {{shortest_on_the_web}}
), family_names AS (
    FROM family_name_spread WHERE rank <= {{worst_rank}}
), parts_of_names AS (
    SELECT name_key(word) AS name_key FROM listed_words WHERE role IN ('title', 'particle', 'suffix')
    UNION ALL
    SELECT unnest(regexp_split_to_array('{{honorifics}}', '\s+'))
), vouched_for AS (
    SELECT name_key FROM counted_names WHERE people >= {{fewest_counted}}
    QUALIFY people >= {{rarest_share}} * sum(people) OVER (PARTITION BY folded_key(name_key))
    UNION ALL
    SELECT name_key FROM source_evidence WHERE kind = 'label'
)
SELECT name_key, country_code, 'web' AS list, rank, 1 / rank AS bearers  -- by Zipf's law
FROM ranked
ANTI JOIN family_names ON (family_names.name_key, family_names.country_code) = (ranked.name_key, ranked.country_code)
    AND family_names.rank <= ranked.rank
ANTI JOIN parts_of_names USING (name_key)
SEMI JOIN vouched_for USING (name_key);
