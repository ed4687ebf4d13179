-- The names that a spelling's evidence counts toward. People drop accents, so a plain name has its accented forms'.
CREATE MACRO units_of(name_key) AS
    CASE WHEN strlen(name_key) = length(name_key) THEN [_na_joined(name_key)]
         ELSE list_distinct([folded_key(name_key), _na_joined(name_key)]) END;

-- Where a name is split, whatever its accents and separators.
CREATE MACRO split_of(name_key) AS regexp_replace(_na_without_accents(name_key), '[ -]+', ' ', 'g');

-- A rough number of bearers behind a label or a share, for weighing only: in a country of ten million if the list
-- gives a frequency, and else 20 people.
CREATE MACRO listed_bearers(frequency, people) AS greatest(coalesce(frequency * 1e7, 20), people, 1);
