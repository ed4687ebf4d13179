"""What a paper needs to say of a release, from its DuckDB file alone."""

import textwrap

import duckdb

from nameatlas.warehouse.releases.manifest import Manifest

_WIDTH = 100
_METHODS = """\
Gender was inferred from names with nameatlas {version}, release {content_id} of {date}. For a given name and a country,
nameatlas estimates the probability that a bearer is recorded as male, where the sexes are equally many. It pools
the evidence of {sources} with models of spelling, which alone score the names that no source
knows.{corrections} The sources record two sexes, and a score describes a name, never a person's
identity."""
_BIBTEX = """\
@misc{{nameatlas_{content_id},
  author = {{{{The nameatlas maintainers}}}},
  title  = {{nameatlas: how a name is gendered in each country}},
  year   = {{{year}}},
  note   = {{Version {version}, release {content_id} of {date}}}
}}"""


def citation(connection: duckdb.DuckDBPyConnection) -> str:
    """A methods paragraph, a credit for each source that the release holds, and a BibTeX entry."""
    manifest = Manifest.of_release(connection)
    query = "SELECT source_id, publisher, licence, url FROM sources WHERE status = 'loaded' ORDER BY source_id"
    sources = connection.sql(query).fetchall()
    facts = {
        "version": manifest.package_version,
        "content_id": manifest.content_id,
        "date": manifest.created_at[:10],
        "year": manifest.created_at[:4],
    }
    methods = _METHODS.format(**facts, sources=_counted(len(sources), "source"), corrections=_corrections(manifest))
    credits = "\n".join(_credit(*source) for source in sources)
    paragraph = textwrap.fill(methods, _WIDTH, break_on_hyphens=False)
    return f"Methods\n\n{paragraph}\n\nSources\n\n{credits}\n\nBibTeX\n\n{_BIBTEX.format(**facts)}\n"


def _corrections(manifest: Manifest) -> str:
    overrides = manifest.tables.get("overrides")
    if not overrides or not overrides.row_count:
        return ""
    return f" The team that built the release set {_counted(overrides.row_count, 'answer')} by hand."


def _credit(source_id: str, publisher: str, licence: str, url: str | None) -> str:
    return f"- {publisher} ({source_id}). Licence: {licence.rstrip('.')}." + (f" {url}" if url else "")


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"
