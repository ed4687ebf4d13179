"""The map of names: UMAP over the features."""

import warnings

import numpy as np
from sklearn.neighbors import NearestNeighbors

from nameatlas.models.features.axes import Axes
from nameatlas.warehouse.tables.features import COUNTRY_SHARES, EMBEDDING

NEIGHBOURS = 15
EMBEDDING_AXES = 64


def map_space(features: np.ndarray) -> np.ndarray:
    """Square roots give the country shares unit length, like the embedding, so that neither drowns the other."""
    sexes, countries, embeddings = np.split(features, [COUNTRY_SHARES.start, EMBEDDING.start], axis=1)
    return np.hstack([sexes / 2, np.sqrt(countries), Axes.fit(embeddings, EMBEDDING_AXES).project(embeddings)])


def map_positions(features: np.ndarray, seed: int) -> np.ndarray:
    points = map_space(features)
    if len(points) <= NEIGHBOURS:  # too few for a graph of neighbours
        return Axes.fit(points, 2).project(points)
    from umap import UMAP

    # At this size exact neighbours take less time than compiling UMAP's approximate search.
    distances, rows = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(points).kneighbors(points)
    umap = UMAP(
        NEIGHBOURS,
        min_dist=0.4,
        init="pca",
        precomputed_knn=(rows, distances),
        compatibility_layout=True,  # the newer layout takes longer to compile
        random_state=seed,
        n_jobs=1,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*knn_search_index")  # only `transform` needs one
        return umap.fit_transform(points)
