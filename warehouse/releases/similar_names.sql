-- The names nearest to one name, by the cosine of their features. A name without features has no neighbours.

-- Macros find tables in their caller's catalog, where a user may have a `name_features` too. Views look in their own.
CREATE OR REPLACE VIEW _na_name_vectors AS
    SELECT name AS _na_spelling, name_key AS _na_key, popularity_rank AS _na_rank, features AS _na_vector
    FROM name_features;

CREATE OR REPLACE MACRO similar_names(_na_name, _na_count := 10) AS TABLE
    SELECT _na_other._na_spelling AS name,
           array_cosine_similarity(_na_other._na_vector, _na_asked._na_vector) AS similarity
    -- The name as it is written, or else the commonest that differs from it only in accents and hyphens.
    FROM (FROM _na_name_vectors WHERE folded_key(_na_key) = folded_key(name_key(_na_name))
          ORDER BY _na_key <> name_key(_na_name), _na_rank LIMIT 1) AS _na_asked
    JOIN _na_name_vectors AS _na_other ON _na_other._na_key <> _na_asked._na_key
    ORDER BY 2 DESC, 1
    LIMIT _na_count;
