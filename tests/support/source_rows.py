from nameatlas.warehouse.sources.catalogue import catalogue, find_source
from nameatlas.warehouse.sources.obtain import obtain
from nameatlas.warehouse.sources.reading import read_source


def raw_rows(settings, source_id):
    """A source's raw table, found and read as its step would."""
    source = find_source(catalogue(settings), source_id)
    return read_source(source, obtain(source, settings))[0]
