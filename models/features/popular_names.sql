-- Puts the names of all the lists in one order. Leaves usual_spellings and chosen_names.

-- Latin letters with a vowel among them, since the embedding models can't read every script.
CREATE TEMP MACRO is_spelt_as_a_name(name_key) AS
    regexp_full_match(name_key, '\p{Latin}[''-]?\p{Latin}+(?:[''-]\p{Latin}+)*')
    AND regexp_matches(_na_without_accents(name_key), '[aeiouyə]');

CREATE TEMP TABLE name_ranks AS
WITH ranks AS (
    FROM register_ranks UNION ALL BY NAME FROM web_ranks
), other_words AS (
    SELECT name_key(word) AS name_key FROM listed_words LEFT JOIN counted_names ON counted_names.name_key = name_key(word)
    WHERE is_certain AND role IN ('title', 'prefix', 'link', 'placeholder')
        OR coalesce(people, 0) < {{fewest_for_a_word}}
)
SELECT *, folded_key(name_key) AS folded_key
FROM ranks ANTI JOIN other_words USING (name_key) WHERE is_spelt_as_a_name(name_key);

-- Where a country usually writes João or Jean-Baptiste, its Joao or Jeanbaptiste is that name.
-- But a register that holds both spellings, as Sweden's does Linnea and Linnéa, knows them to be two.
CREATE TEMP TABLE usual_spellings AS
WITH shares AS (
    SELECT *, bearers / sum(_na_exact(bearers)) OVER (PARTITION BY folded_key, country_code, list)::DOUBLE AS share
    FROM name_ranks
), told_apart AS (
    SELECT folded_key, country_code FROM shares WHERE list <> 'web' AND name_key = folded_key AND share < 1
)
SELECT folded_key AS name_key, country_code, arg_max(name_key, (share, name_key)) AS usual_key
FROM shares ANTI JOIN told_apart USING (folded_key, country_code)
WHERE name_key <> folded_key AND share >= {{usual_share}} GROUP BY ALL;

CREATE TEMP MACRO capitalised(name_key) AS
    array_to_string([upper(part[1]) || part[2:] FOR part IN string_split(name_key, '-')], '-');

-- The popular names come first. Every other name of the web in ASCII letters follows: those are Earnest's.
CREATE TEMP TABLE chosen_names AS
WITH popular AS (
    SELECT coalesce(usual_key, name_key) AS name_key,
        list_resize(min(rank, {{ranks_compared}}), {{ranks_compared}}) AS best_ranks,
        min(rank) FILTER (list = 'web') AS web_rank, min(rank) FILTER (list <> 'web') AS register_rank
    FROM name_ranks LEFT JOIN usual_spellings USING (name_key, country_code) GROUP BY 1
), ascii_names AS (
    SELECT name, lower(name) AS name_key, min(rank) AS best_rank
    FROM given_name_countries GROUP BY name HAVING regexp_full_match(name, '[A-Za-z'']+')
), first_names AS (
    FROM popular FULL JOIN ascii_names USING (name_key) ORDER BY best_ranks, best_rank, name_key LIMIT {{count}}
)
SELECT coalesce(name, capitalised(name_key)) AS name, name_key, web_rank, register_rank,
    row_number() OVER (ORDER BY best_ranks, best_rank, name_key) AS popularity_rank
FROM first_names;
