-- A shortcut for one name of one or two plain words. DuckDB takes some fifty times as long to plan the four stages as to
-- read a row, and keeps no plan that reads a table. These macros give no row unless they are sure of the stages' answer.

CREATE MACRO _na_shortcut_pattern() AS '{{shortcut_cell}}';

CREATE VIEW _na_shortcut_exceptions AS
SELECT word FROM _na_roles WHERE needs_cleaning
UNION ALL SELECT placeholder FROM _na_placeholders
UNION ALL SELECT name_key FROM _na_overrides;

-- The log odds that a lone cell has the family name first, before its words are seen.
CREATE TABLE _na_lone_orders AS
WITH _na_forms AS (SELECT unnest(['words', 'comma']::_na_form[]) AS form, culture_id FROM _na_cultures),
_na_no_cells AS (SELECT *, 0 AS order_odds FROM _na_forms LIMIT 0)
SELECT _na_cultures.*, form = 'comma' AS has_comma, _na_logit(family_first) AS prior_odds
FROM _na_order_chances('_na_forms', '_na_no_cells') JOIN _na_cultures USING (culture_id) WHERE order_odds = 0;

CREATE MACRO _na_plain_spelling(_na_key) AS replace(replace(_na_plain_letters(_na_key), '''', ''), '-', ' ');

-- A row for each name that is known by this key of plain letters, with its accents or without.
CREATE MACRO _na_names_spelt(_na_key) AS TABLE
SELECT 1 FROM _na_world_answers WHERE name_hash IN (_na_hash(_na_key), _na_hash(_na_plain_spelling(_na_key)))
UNION ALL
SELECT 1 FROM _na_overrides WHERE name_key IN (_na_key, _na_plain_spelling(_na_key));

-- Out: the given name, the family name's home and the clues, if the order of the two words is beyond doubt and they are not one name.
CREATE MACRO _na_sure_reading(_na_country_id, _na_first, _na_second, _na_has_comma) AS TABLE
WITH _na_keyed AS (
    SELECT word, false AS has_particle, replace(lower(word), 'ß', 'ss') AS key,
        _na_joined(_na_plain_letters(key)) AS folded
    FROM (VALUES (_na_first), (_na_second)) AS _na_typed(word)
),
_na_pair AS (
    SELECT any_value(_na_fact) FILTER (word = _na_first) AS one, any_value(_na_fact) FILTER (word = _na_second) AS two
    FROM _na_keyed_word_facts('_na_keyed') AS _na_fact
),
_na_weighed AS (
    SELECT *, one.is_capitals <> two.is_capitals AS has_capitals,
        prior_odds + _na_as_family(one.family_odds, one.is_capitals, word_reliability, 0, has_capitals)
            - _na_as_family(two.family_odds, two.is_capitals, word_reliability, 0, has_capitals)
            - CASE WHEN _na_has_comma THEN {{given_before_comma}} ELSE 0 END
            + _na_eastern_odds(one.is_eastern AND NOT _na_has_comma, joins_syllables OR calls_by_last,
                               one.is_syllable::INT - two.is_syllable::INT) AS family_first_odds
    FROM _na_pair, _na_lone_orders WHERE culture_id = coalesce(_na_country_id, 0) AND has_comma = _na_has_comma
),
_na_read AS (
    SELECT CASE WHEN family_first_odds > 0 THEN _na_second ELSE _na_first END AS given,
        CASE WHEN family_first_odds > 0 THEN one ELSE two END AS family,
        CASE WHEN family_first_odds < 0 AND initials_for_family > 0 THEN least(two.middle_odds, 0) ELSE 0::FLOAT END
            AS last_word_odds
    FROM _na_weighed
    WHERE family_first_odds > {{sure_order}} OR family_first_odds < -{{sure_order}} AND NOT _na_has_comma
)
SELECT given, family.home_id, family.home_share, coalesce(weight, 0::FLOAT) + last_word_odds AS clues
FROM _na_read
LEFT JOIN _na_endings ON culture_id = coalesce(_na_country_id, family.home_id, 0) AND ending_id = family.ending_id
WHERE _na_has_comma OR NOT EXISTS (FROM _na_names_spelt(replace(lower(_na_first || ' ' || _na_second), 'ß', 'ss')));

-- Out: a row, if a source knows the given name just as it is typed. The country asked may be the family name's home.
CREATE MACRO _na_known_name(_na_country_id, _na_born, _na_given, _na_asked_id) AS TABLE
SELECT lower(_na_given) AS given_name, _na_country_code(_na_country_id) AS country_code,
    NULL::SMALLINT AS override_points, _na_world.points AS world_points,
    coalesce(_na_year.points, _na_local.points, _na_grid.points[_na_asked_id], _na_world.points) AS local_points,
    CASE WHEN is_local AND _na_country_id IS NOT NULL THEN 'country' ELSE 'world' END AS basis,
    CASE basis WHEN 'country' THEN _na_local.evidence_count ELSE _na_world.evidence_count END AS people
FROM _na_world_answers AS _na_world
LEFT JOIN _na_grid ON _na_grid.name_id = _na_world.name_id AND _na_asked_id IS NOT NULL
LEFT JOIN _na_country_answers AS _na_local ON _na_local.name_id = _na_world.name_id AND _na_local.country_id = _na_asked_id
LEFT JOIN _na_year_answers AS _na_year
    ON _na_year.name_id = _na_world.name_id AND _na_year.country_id = _na_country_id AND period = _na_born // 5
WHERE name_hash = _na_hash(lower(_na_given)) AND NOT _na_may_be_married_name(lower(_na_given));

-- The next two give the columns of `predict`.
CREATE MACRO _na_lone_given_name(_na_country_id, _na_born, _na_given) AS TABLE
SELECT given_name, country_code, local_points / 10000 AS maleness, _na_label(maleness, basis, people), basis, people, NULL
FROM _na_known_name(_na_country_id, _na_born, _na_given, _na_country_id);

CREATE MACRO _na_given_and_family_name(_na_country_id, _na_born, _na_given, _na_home_id, _na_home_share, _na_clues) AS TABLE
WITH _na_placed AS (
    SELECT *, _na_blended(_na_found, _na_local_share(_na_country_id, _na_home_share)) AS own_maleness
    FROM _na_known_name(_na_country_id, _na_born, _na_given, coalesce(_na_country_id, _na_home_id)) AS _na_found
)
SELECT given_name, country_code, maleness, _na_label(maleness, basis, people), basis, people, NULL
FROM (SELECT *, _na_with_clues(own_maleness, _na_clues) AS maleness FROM _na_placed);
