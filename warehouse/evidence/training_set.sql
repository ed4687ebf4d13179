-- In each country the larger sex is undersampled to the size of the smaller. Ties are all kept.
WITH sided AS (
    SELECT targets.*, sign(source_maleness - 0.5) AS side
    FROM targets ANTI JOIN (FROM names WHERE held_out) USING (name_key)
), quotas AS (
    SELECT country_code, least(count(*) FILTER (side > 0), count(*) FILTER (side < 0)) AS quota FROM sided GROUP BY ALL
)
SELECT sided.*, split
FROM sided JOIN quotas ON sided.country_code IS NOT DISTINCT FROM quotas.country_code JOIN splits USING (fold)
QUALIFY side = 0 OR quota >= row_number() OVER (
    PARTITION BY sided.country_code, side ORDER BY _na_hash('{{seed}}' || name_key))
