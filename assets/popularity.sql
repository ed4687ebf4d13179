-- The catalogue's lists of one country's births cover different parts of it, and add up. A team's list may repeat any
-- other, so it counts only where the catalogue has none, and then only the largest does.
CREATE TABLE _na_birth_lists AS
SELECT source_id, country_code
FROM (
    SELECT source_id, country_code, list_contains(string_split('{{built_in}}', ' '), source_id) AS is_built_in,
        sum(coalesce(male_count, 0) + coalesce(female_count, 0)) AS births
    FROM evidence WHERE kind = 'births' AND country_code IS NOT NULL GROUP BY source_id, country_code
)
QUALIFY is_built_in OR row_number() OVER (PARTITION BY country_code ORDER BY is_built_in DESC, births DESC, source_id) = 1
ORDER BY ALL;

CREATE VIEW name_popularity AS
SELECT array_to_string(list_transform(regexp_extract_all(name_key, '[^ -]+[ -]*'),
                                      lambda _na_word: upper(_na_word[1]) || _na_word[2:]), '') AS name, *
FROM (
    SELECT name_key, country_code, birth_year,
        coalesce(sum(male_count), 0)::BIGINT AS male_count, coalesce(sum(female_count), 0)::BIGINT AS female_count
    FROM evidence SEMI JOIN _na_birth_lists USING (source_id, country_code)
    WHERE kind = 'births' GROUP BY name_key, country_code, birth_year
);

COMMENT ON VIEW name_popularity IS
    'Births by name, country and year, with nobody counted twice. A count that a list withholds is 0.';
