-- A rough number of bearers behind a label or a share, for weighing only: in a country of ten million if the list
-- gives a frequency, and else 20 people.
CREATE MACRO listed_bearers(frequency, people) AS greatest(coalesce(frequency * 1e7, 20), people, 1);
