-- An override without a country takes the worldwide row, and those of the countries that have no evidence of their own.
CREATE TEMP TABLE corrected AS
FROM overrides
UNION ALL BY NAME
SELECT name_key, predictions.country_code, worldwide.maleness
FROM predictions JOIN (FROM overrides WHERE country_code IS NULL) AS worldwide USING (name_key)
ANTI JOIN overrides AS own ON own.name_key = predictions.name_key AND own.country_code = predictions.country_code
WHERE basis = 'world' AND predictions.country_code IS NOT NULL;

DELETE FROM predictions USING corrected
WHERE predictions.name_key = corrected.name_key AND predictions.country_code IS NOT DISTINCT FROM corrected.country_code;

INSERT INTO predictions BY NAME
SELECT name_key, country_code, maleness, 'override' AS basis, 0 AS evidence_count FROM corrected
ORDER BY name_key, country_code;
