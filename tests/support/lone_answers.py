from nameatlas.scoring.kept import kept_release
from nameatlas.warehouse.connection import connect

_EACH_ALONE = """
SELECT name, country, birth_year, alone.* EXCLUDE (row_id, family_first)
FROM people, (WITH one AS (SELECT people.name, people.country, people.birth_year) FROM _na_scores('one')) AS alone"""


def shortcut_and_stages(path, people):
    """The answers of each, for the rows of `name`, `country` and `birth_year` that the shortcut takes."""
    shortcut = kept_release(path)._shortcut
    quick = {row: answer for row in people.rows() if (answer := shortcut.answer(*row))}
    with connect(path) as release:
        rows = release.register("people", people).sql(_EACH_ALONE).fetchall()
    return quick, {row[:3]: row[3:] for row in rows if row[:3] in quick}
