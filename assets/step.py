"""Turns a plain function into a step that is versioned, reused when unchanged, and checked."""

import inspect
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from nameatlas.warehouse.errors import ExcludedInputError, MissingInputError, NameAtlasError
from nameatlas.warehouse.files import fingerprint
from nameatlas.warehouse.schema import PRIVATE_PREFIX, Artifact, Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps import expectations
from nameatlas.warehouse.steps.artifact_checks import saved_files
from nameatlas.warehouse.steps.store import Finding, Record, Store, hash_files
from nameatlas.warehouse.steps.versions import code_version, undescribed
from nameatlas.warehouse.steps.work import Work, markdown_table

Compute = Callable[[Work], pl.DataFrame | pl.LazyFrame | None]
Log = Callable[[str], None]
Check = Callable[[Work], Sequence[Finding]]
_PREVIEW_ROWS, _SHORT_TABLE_ROWS = 8, 250
_SHARD = re.compile(r"^(?!raw_).*_shard_\d+$")


def is_asset(step: str) -> bool:
    """Shards and private tables would only crowd the lineage."""
    return not (step.startswith(PRIVATE_PREFIX) or _SHARD.search(step))


@dataclass(frozen=True)
class Step:
    """One step of the graph.

    `compute` returns the table's rows, or writes into `work.out` itself. It, or `watch`, raises `MissingInputError`
    to be left out, together with the steps that name it in `inputs` rather than in `optional`.
    `watch` returns whatever else the output depends on: settings, or the hashes of outside files.
    A check's name and docstring are shown in Dagster.
    `fetches` says whether `watch` may have to ask a server. If so, only a run calls it, where that shows.
    A `private` step handles rows that no log may show: it has no preview, and its failures quote none.
    """

    output: Artifact
    compute: Compute
    group: str
    inputs: Sequence[Artifact] = ()
    optional: Sequence[Artifact] = ()
    checks: Sequence[Check] = ()
    watch: Callable[[Settings], Any] = lambda settings: None
    kinds: Sequence[str] = ()
    fetches: Callable[[Settings], bool] = lambda settings: False
    private: bool = False

    @property
    def upstream(self) -> list[Artifact]:
        return [*self.inputs, *self.optional]

    @property
    def all_checks(self) -> list[Check]:
        return [expectations.declared_expectations if isinstance(self.output, Table) else saved_files, *self.checks]

    @property
    def code_version(self) -> str:
        return code_version(*(Path(inspect.getfile(code)) for code in (self.compute, *self.all_checks)))

    def run(self, settings: Settings, log: Log = print) -> tuple[Record, bool]:
        """The step's record, and whether it was reused."""
        store, name = Store(settings.home), self.output.name
        try:
            with store.lock(name):
                return self._reuse_or_build(settings, store, log)
        except ExcludedInputError as error:
            return store.commit(Record(name, "absent", absent=str(error), excluded=True)), False
        except MissingInputError as error:
            if settings.strict:
                raise NameAtlasError(f"{name} is missing, and the build is strict: {error}") from error
            return store.commit(Record(name, "absent", absent=str(error))), False
        except Exception as error:
            if not self.private:
                raise
            is_safe = isinstance(error, NameAtlasError | OSError)
            cause = str(error) if is_safe else f"{type(error).__name__}, whose message may quote a private list"
        # Raised out here, since Dagster logs every exception that led to another.
        raise NameAtlasError(cause)

    def would_keep(self, record: Record, settings: Settings) -> bool:
        """Whether `run` would come to this same record, and it passed its checks."""
        store = Store(settings.home)
        try:
            inputs = self._checked_inputs(store)
            if self.fetches(settings):
                return False
            version = self.version(inputs, self.watch(settings))
        except MissingInputError as error:
            excluded = isinstance(error, ExcludedInputError)
            return (record.absent, record.excluded) == (str(error), excluded) and (excluded or not settings.strict)
        except Exception:
            return False  # the run will meet the same error, and report it
        return record.version == version and not record.failures and store.is_intact(record)

    def version(self, inputs: dict[str, Record], watched: Any) -> str:
        digests = {upstream: record.digest for upstream, record in inputs.items()}
        return fingerprint([undescribed(self.output), self.code_version, digests, watched])

    def _reuse_or_build(self, settings: Settings, store: Store, log: Log) -> tuple[Record, bool]:
        name, inputs, watched = self.output.name, self._checked_inputs(store), self.watch(settings)
        digests = {upstream: record.digest for upstream, record in inputs.items()}
        version = self.version(inputs, watched)
        if record := store.reusable(name, version):
            store.make_current(record)
            return record, True
        with store.draft(name, version) as folder:
            work = Work(settings, self.output, folder, inputs, log, watched=watched, private=self.private)
            self._write(work)
            with ThreadPoolExecutor() as pool:
                findings = dict(pool.map(lambda check: (check.__name__, list(check(work))), self.all_checks))
            record = Record(name, version, folder.name, hash_files(folder), digests, findings, work.metadata)
        return store.commit(record), False

    def _checked_inputs(self, store: Store) -> dict[str, Record]:
        """Dagster's blocking checks guard only their own run, so a step launched alone looks for itself."""
        records = {each.name: record for each in self.upstream if (record := store.record(each.name))}
        for record in records.values():
            record.require_passed()
        for required in self.inputs:
            if required.name not in records:
                raise NameAtlasError(f"{self.output.name} needs {required.name}, which has not been built yet")
            if (record := records[required.name]).absent:
                raise (ExcludedInputError if record.excluded else MissingInputError)(record.absent)
        return records

    def _write(self, work: Work) -> None:
        rows = self.compute(work)
        if isinstance(self.output, Table):
            if rows is not None:
                self.output.conform(rows).sink_parquet(work.path(self.output), compression="snappy")
            written = work.scan(self.output)
            work.metadata["dagster/row_count"] = count = written.select(pl.len()).collect().item()
            if is_asset(self.output.name) and not self.private:
                work.metadata["preview_md"] = markdown_table(_preview(written, count))


def _preview(rows: pl.LazyFrame, count: int) -> pl.DataFrame:
    """A short table whole, and else rows from all over it: the first of a sorted table are alike, and odd."""
    if count <= _SHORT_TABLE_ROWS:
        return rows.collect()
    stride = count // _PREVIEW_ROWS
    return pl.concat(rows.slice(stride // 2 + number * stride, 1).collect() for number in range(_PREVIEW_ROWS))


def step(output: Artifact, group: str, **options: Any) -> Callable[[Compute], Step]:
    return lambda compute: Step(output, compute, group, **options)
