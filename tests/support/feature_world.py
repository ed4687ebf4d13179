"""Invented names with features: as inputs for the steps, and as a release for the ranker."""

from dataclasses import replace
from itertools import product

import duckdb
import numpy as np
import onnx
import polars as pl
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, pre_tokenizers

from nameatlas.assets.features import STEPS
from nameatlas.assets.prevalence import RAW_NAMES
from nameatlas.assets.step import Step
from nameatlas.warehouse.releases.similar_names import install_similar_names
from nameatlas.warehouse.tables.evidence import FAMILY_NAME_SPREAD, GIVEN_NAME_SPREAD, SOURCE_EVIDENCE
from nameatlas.warehouse.tables.features import COUNTRIES
from nameatlas.warehouse.tables.raw import GIVEN_NAME_COUNTRIES

LETTERS = "abcdefghijklmnopqrstuvwxyz':"
# A name's first letter gives its country, and its ending its sex.
HOMELANDS = {"B": "IT", "D": "DE", "K": "JP", "L": "FR", "M": "BR", "N": "NA", "R": "IN", "T": "TR"}
MALE_SHARES = {"a": 0.0, "ine": 0.0, "o": 1.0, "us": 1.0, "y": 0.5}
_SPELLINGS = ["".join(parts) for parts in product(HOMELANDS, "aeiou", "dlmnrs", ("", "ab", "il"), MALE_SHARES)]
NAMES = np.random.default_rng(0).permutation(_SPELLINGS).tolist()  # commonest first


def male_share(name):
    return next((share for ending, share in MALE_SHARES.items() if name.endswith(ending)), 0.0)


def write_model(folder, width=16, seed=0, letters=LETTERS, poisoned=""):
    """A real ONNX encoder. Letters outside `letters` become [UNK], and those in `poisoned` give NaN."""
    vocabulary = {token: place for place, token in enumerate(["[UNK]", *letters, *(f"##{each}" for each in letters)])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    table = np.random.default_rng(seed).normal(0, 0.3, (len(vocabulary), width)).astype(np.float32)
    table[[vocabulary[letter] for letter in poisoned]] = np.nan
    graph = helper.make_graph(
        [
            helper.make_node("Gather", ["table", "input_ids"], ["tokens"]),
            helper.make_node("CumSum", ["tokens", "axis"], ["sums"]),
            helper.make_node("Tanh", ["sums"], ["last_hidden_state"]),
        ],
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "length"])],
        [helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, ["batch", "length", width])],
        [numpy_helper.from_array(table, "table"), numpy_helper.from_array(np.array(1), "axis")],
    )
    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    onnx.save(model, folder / "onnx" / "model.onnx")
    tokenizer.save(folder / "tokenizer.json")
    return str(folder)


def input_tables(web, evidence=(), family_names=()):
    """From rows of `name, country, country_share, rank`, of `source_evidence`, and of `name_key, country, rank`."""
    keyed = [(name.lower(), *rest, 1) for name, *rest in web]
    sexes = [
        {"name": name, "sex": sex, "share": share}
        for name in dict.fromkeys(name for name, *_ in web)
        for sex, share in (("M", male_share(name)), ("F", 1 - male_share(name)))
    ]
    rows = {
        RAW_NAMES: sexes,
        GIVEN_NAME_COUNTRIES: web,
        GIVEN_NAME_SPREAD: keyed,
        FAMILY_NAME_SPREAD: [(key, code, 1, rank, 1) for key, code, rank in family_names],
        SOURCE_EVIDENCE: list(evidence),
    }
    return {table: pl.DataFrame(each, table.schema, orient="row") for table, each in rows.items()}


def write_inputs(settings, names=NAMES, evidence=()):
    """What the `names_dataset` source would give for these names."""
    web = [
        (name, code, share, rank)
        for rank, name in enumerate(names, 1)
        for code, share in ((HOMELANDS[name[0]], 0.9), ("US", 0.1))
    ]
    for table, frame in input_tables(web, evidence).items():
        step = Step(replace(table, min_rows=0), lambda work, frame=frame: frame, "sources", watch=lambda _: names)
        step.run(settings)


def run_steps(settings, until="name_features"):
    """The records of the feature steps, up to the one named."""
    records = {}
    for step in STEPS:
        records[step.output.name], _ = step.run(settings, log=lambda message: None)
        if step.output.name == until:
            break
    return records


def feature_table(names=NAMES, width=24, seed=0):
    rng = np.random.default_rng(seed)
    stems = {stem: rng.normal(size=width) for stem in sorted({name[:2] for name in names})}
    features = np.zeros((len(names), 2 + len(COUNTRIES) + width), np.float32)
    for row, name in zip(features, names, strict=True):
        row[:2] = male_share(name), 1 - male_share(name)
        row[2 + COUNTRIES.index(HOMELANDS[name[0]])] = 1
        embedding = stems[name[:2]] + rng.normal(size=width)
        row[-width:] = embedding / np.linalg.norm(embedding)
    table = pl.DataFrame({"name": names, "features": features}).with_row_index("popularity_rank", offset=1)
    return table.with_columns(name_key=pl.col("name").str.to_lowercase())


def write_release(settings, table=None, **options):
    """A release of features alone, renamed into place as a build would do it."""
    table = feature_table(**options) if table is None else table
    x, y = table["features"].to_numpy()[:, -2:].T
    places = table.select("name", x=x, y=y, top_country_code=pl.col("name").str.head(1).replace(HOMELANDS))
    settings.home.mkdir(parents=True, exist_ok=True)
    draft = settings.home / "draft.duckdb"
    with duckdb.connect(draft) as connection:
        connection.from_arrow(table.sort("name").to_arrow()).create("name_features")
        connection.from_arrow(places.to_arrow()).create("name_map")
        install_similar_names(connection)
    draft.replace(settings.release)
    return settings
