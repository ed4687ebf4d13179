"""The release's own explanations, with the publisher of each source that they name."""

from typing import Any

import duckdb

from nameatlas.warehouse.connection import release_cursor

Steps = list[dict[str, Any]]


def explanations(connection: duckdb.DuckDBPyConnection, questions: str) -> list[Steps] | None:
    """For each row of a query of `name`, `country` and `birth_year`. None from a release too old to explain."""
    with release_cursor(connection) as own:
        own.execute(f"CREATE TEMP TABLE nameatlas_questions AS {questions}")
        try:
            rows = own.execute("FROM explanations_of('nameatlas_questions')").fetchall()
        except duckdb.CatalogException:
            return None
        publishers = dict(own.execute("SELECT source_id, publisher FROM sources").fetchall())
    by_question: dict[int, Steps] = {}
    for question, step, detail, maleness in rows:
        publisher = publishers.get(detail.split()[0]) if step.startswith("source") else None
        by_question.setdefault(question, []).append(
            {"step": step, "detail": detail, "maleness": maleness, "publisher": publisher}
        )
    return list(by_question.values())
