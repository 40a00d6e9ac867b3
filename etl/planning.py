"""From checked tables to the changes that the graph needs. Nothing that is already there is written again."""

from dataclasses import replace

import pandas as pd

from etl import vocabulary
from etl.checking import Checked
from etl.merging import LOADED_FROM, difference, held_by, merge
from etl.options import LoadOptions
from etl.tables import APPLICATIONS, ENTITIES, JOBS, LINKS, VOCABULARIES, Table
from graphdb import metapaths
from graphdb.bulk.reading import Stored
from graphdb.bulk.records import FROM, TO, Change, Shape, Type
from graphdb.schema import COMPANY, DECLINED, POSTED, NodeType, Relation

LARGE_SHARE, LARGE_COUNT = 0.25, 10
"""A sync asks first if it drops all of a source's table, or over this share and at least this many rows."""


class Plan:
    """The part of the graph that a load touches, as it is and as it should be.

    That is the records near the rows supplied or, since a node that goes takes its relationships along,
    the whole graph for a sync.
    """

    def __init__(self, checked: Checked, stored: Stored, options: LoadOptions) -> None:
        self.large_removals: list[str] = []
        self._checked, self._stored, self._options = checked, stored, options
        self._nodes: dict[NodeType | Relation, pd.DataFrame] = {}
        self._nodes_before: dict[Table, pd.DataFrame] = {}
        self._link_changes: list[Change] = []
        self._linked: list[tuple[NodeType, pd.Series]] = []

        for table in ENTITIES:
            self._plan_entities(table)
        for table in VOCABULARIES:
            self._plan_vocabulary(table)
        self._plan_postings()
        for table in LINKS:
            if table is APPLICATIONS:
                self._plan_applications()
            else:
                self._plan_links(table)
        if options.sync:
            self._drop_unused_names()

    @property
    def changes(self) -> list[Change]:
        nodes = [
            difference(table.shape, was, self._nodes[table.of]) for table, was in self._nodes_before.items()
        ]
        return [change for change in (*nodes, *self._link_changes) if change]

    def _plan_entities(self, table: Table) -> None:
        rows = self._rows(table)
        before = self._nodes_before[table] = self._read(table.shape, [*rows, LOADED_FROM], rows["id"])
        after = self._merge(table, before, rows)
        self._nodes[table.of] = after[after[LOADED_FROM] != ""]

    def _plan_vocabulary(self, table: Table) -> None:
        rows = self._rows(table)
        before = self._stored.read(table.shape, [*rows, LOADED_FROM, vocabulary.EXTERNAL_ID])
        after = self._merge(table, before, vocabulary.identified(rows, before))
        self._nodes_before[table] = before
        self._nodes[table.of] = after.replace({LOADED_FROM: {"": None}}).astype("str")

    def _plan_postings(self) -> None:
        """POSTED follows each job's `company`."""
        shape, jobs = (
            Shape(POSTED),
            self._rows(JOBS).dropna(subset="company").drop_duplicates("id", keep="last"),
        )
        if len(jobs) or self._options.sync:
            before = self._stored.read(shape, [])
            posted = pd.DataFrame({FROM: self._resolve(COMPANY, jobs["company"]), TO: jobs["id"]})
            others = before[~before[TO].isin(jobs["id"])]
            self._link(shape, before, self._staying(shape, pd.concat([others, posted])))

    def _plan_links(self, table: Table) -> None:
        rows, shape = self._rows(table), table.shape
        if any(shape.ids[TO] == named.of for named in VOCABULARIES):
            rows = rows.assign(**{TO: self._resolve(shape.ids[TO], rows[TO])})
        before = self._read(shape, [*rows, LOADED_FROM], rows[FROM])
        self._link(shape, before, self._staying(shape, self._merge(table, before, rows)))

    def _plan_applications(self) -> None:
        """One table, whose label picks the relation. The metapaths follow from all of it."""
        if APPLICATIONS not in self._checked.rows and not self._options.sync:
            return
        rows = self._rows(APPLICATIONS)
        shapes = {"true": APPLICATIONS.shape, "false": replace(APPLICATIONS.shape, of=DECLINED)}
        columns = [*rows.columns.drop("label"), LOADED_FROM]
        before = {label: self._stored.read(shape, columns) for label, shape in shapes.items()}
        labelled = pd.concat(found.assign(label=label) for label, found in before.items())
        after = self._staying(APPLICATIONS.shape, self._merge(APPLICATIONS, labelled, rows))
        for label, shape in shapes.items():
            self._link(shape, before[label], after.loc[after["label"] == label, columns])
        self._plan_metapaths(after[after["label"] == "true"])

    def _plan_metapaths(self, applied: pd.DataFrame) -> None:
        (members, member_ids), (jobs, job_ids) = (pd.factorize(applied[end], sort=True) for end in (FROM, TO))
        for relation, found in metapaths.derive(members, jobs).items():
            ids = job_ids if relation.source == JOBS.of else member_ids
            after = pd.DataFrame({FROM: ids[found.source], TO: ids[found.target], "weight": found.weight})
            shape = Shape(relation, {"weight": Type.INTEGER})
            self._link(shape, self._stored.read(shape, ["weight"]), after.astype("str"))

    def _drop_unused_names(self) -> None:
        """A skill, company or school stays while its own table lists it or anything refers to it."""
        for table in VOCABULARIES:
            nodes = self._nodes[table.of]
            used = pd.concat([nodes["id"][:0], *(ids for node, ids in self._linked if node == table.of)])
            self._nodes[table.of] = nodes[nodes[LOADED_FROM].notna() | nodes["id"].isin(used.unique())]

    def _rows(self, table: Table) -> pd.DataFrame:
        none = pd.DataFrame(columns=[column.field for column in table.columns], dtype="str")
        return self._checked.rows.get(table, none)

    def _read(self, shape: Shape, columns: list[str], near: pd.Series) -> pd.DataFrame:
        return self._stored.read(shape, columns, None if self._options.sync else near)

    def _merge(self, table: Table, before: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        source = self._options.source
        after = merge(table, before, rows, source, sync=table in self._checked.synced)
        if dropped := (after[LOADED_FROM] == "").sum():
            held = held_by(source, before)
            if dropped == held or (dropped >= LARGE_COUNT and dropped > held * LARGE_SHARE):
                self.large_removals.append(f"{dropped:,} of {held:,} {table.name}")
        return after

    def _resolve(self, node: NodeType, names: pd.Series) -> pd.Series:
        ids, self._nodes[node] = vocabulary.resolved(names, self._nodes[node])
        return ids

    def _staying(self, shape: Shape, links: pd.DataFrame) -> pd.DataFrame:
        """Without those that have lost their last source, or one of their ends."""
        if self._options.sync:
            for end, node in shape.ids.items():
                links = links[links[end].isin(self._nodes[node]["id"])]
        return links[links[LOADED_FROM] != ""] if LOADED_FROM in links else links

    def _link(self, shape: Shape, before: pd.DataFrame, after: pd.DataFrame) -> None:
        self._link_changes.append(difference(shape, before, after))
        self._linked += ((node, after[end]) for end, node in shape.ids.items())
