"""Turns a plain function into a Dagster asset that is versioned, reused when unchanged, and checked."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dagster as dg
import polars as pl

from nameatlas.assets.metadata import built_metadata, check_result, declared_metadata
from nameatlas.warehouse.errors import ExcludedInputError, MissingInputError, NameAtlasError
from nameatlas.warehouse.files import fingerprint
from nameatlas.warehouse.schema import Artifact, Table
from nameatlas.warehouse.settings import Settings
from nameatlas.warehouse.steps import expectations
from nameatlas.warehouse.steps.artifact_checks import saved_files
from nameatlas.warehouse.steps.store import Finding, Record, Store, hash_files
from nameatlas.warehouse.steps.versions import code_version, undescribed
from nameatlas.warehouse.steps.work import Work, markdown_table

Compute = Callable[[Work], pl.DataFrame | pl.LazyFrame | None]
Log = Callable[[str], None]
Check = Callable[[Work], Sequence[Finding]]


@dataclass(frozen=True)
class Step:
    """One asset of the graph.

    `compute` returns the table's rows, or writes into `work.out` itself. It, or `watch`, raises `MissingInputError`
    to be left out, together with the steps that name it in `inputs` rather than in `optional`.
    `watch` returns whatever else the output depends on: settings, or the hashes of outside files.
    A check's name and docstring are shown in Dagster.
    `after` only orders the step in the graph.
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
    after: Sequence[Artifact] = ()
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
            version = self.version(self._checked_inputs(store), self.watch(settings))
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
            work.metadata["dagster/row_count"] = written.select(pl.len()).collect().item()
            if not self.private:
                work.metadata["preview_md"] = markdown_table(written.head(8).collect())

    def asset(self) -> dg.AssetsDefinition:
        name = self.output.name
        declared = declared_metadata(self.output, self.upstream)

        @dg.asset(
            name=name,
            description=self.output.description,
            group_name=self.group,
            deps=[upstream.name for upstream in (*self.upstream, *self.after)],
            metadata=declared,
            kinds=set(self.kinds or ["parquet"]),
            code_version=self.code_version,
            required_resource_keys={"nameatlas"},
            check_specs=[
                dg.AssetCheckSpec(check.__name__, asset=name, description=inspect.getdoc(check), blocking=True)
                for check in self.all_checks
            ],
        )
        def materialize(context: dg.AssetExecutionContext) -> Iterator[Any]:
            settings = context.resources.nameatlas
            with explained_failures():
                record, reused = self.run(settings, context.log.info)
            if record.absent and not record.excluded:
                context.log.warning(f"{name} is left out: {record.absent}")
            yield dg.MaterializeResult(
                metadata=declared | built_metadata(record, Store(settings.home), reused),
                data_version=dg.DataVersion(record.digest),
            )
            left_out = [Finding("its input to be there", record.excluded, record.absent, "warning")]
            for check in self.all_checks:
                yield check_result(check.__name__, record.findings.get(check.__name__, left_out))

        return materialize


@contextmanager
def explained_failures() -> Iterator[None]:
    """An error written for the user heads the failed step in Dagster, and is all that the command line shows."""
    try:
        yield
    except NameAtlasError as error:
        raise dg.Failure(str(error), allow_retries=False) from error


def step(output: Artifact, group: str, **options: Any) -> Callable[[Compute], Step]:
    return lambda compute: Step(output, compute, group, **options)
