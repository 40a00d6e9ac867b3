"""From checked tables to the changes that the graph needs. Nothing that is already there is written again."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from etl import rules, vocabulary
from etl.checking import Checked
from etl.merging import LOADED_FROM, difference, held_by, merge
from etl.options import LoadOptions
from etl.skills import extraction
from etl.skills.finder import Finder
from etl.tables import APPLICATIONS, EMPLOYMENT, ENTITIES, JOBS, LINKS, SKILLS, VOCABULARIES, Table
from graphdb import metapaths
from graphdb.bulk.columns import among
from graphdb.bulk.reading import Stored
from graphdb.bulk.records import FROM, TO, Change, Shape, Type
from graphdb.schema import COMPANY, DECLINED, POSTED, SKILL, NodeType, Relation

LARGE_SHARE, LARGE_COUNT = 0.25, 10
"""A sync asks first if it drops all of a source's table, or over this share and at least this many rows."""


class Plan:
    """The part of the graph that a load touches, as it is and as it should be.

    That is the records that the rows name or, since a node that goes takes its relationships along,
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
            if table in checked.rows or options.sync:
                self._plan_vocabulary(table)
        self._plan_postings()
        self._plan_applications()
        self._plan_skills()
        for table in LINKS:
            if table is not APPLICATIONS and table not in extraction.TEXTS:
                self._plan_links(table)
        if options.sync:
            self._drop_unused_names()

    @property
    def changes(self) -> list[Change]:
        planned = (table for table in (*ENTITIES, *VOCABULARIES) if table in self._nodes_before)
        nodes = [difference(t.shape, self._nodes_before[t], self._nodes[t.of]) for t in planned]
        return [change for change in (*nodes, *self._link_changes) if change]

    def _plan_entities(self, table: Table) -> None:
        rows = self._rows(table)
        before = self._nodes_before[table] = self._read(table.shape, [*rows, LOADED_FROM], rows["id"])
        after = self._merge(table, before, rows)
        self._nodes[table.of] = after[after[LOADED_FROM] != ""]

    def _plan_vocabulary(self, table: Table) -> None:
        """All of it, once anything needs it, since any stored name may be another spelling of a new one."""
        if table in self._nodes_before:
            return
        rows = self._rows(table)
        before = self._stored.read(table.shape, [*rows, LOADED_FROM, vocabulary.EXTERNAL_ID])
        after = self._merge(table, before, vocabulary.identified(table.shape.ids["id"], rows, before))
        self._nodes_before[table] = before
        self._nodes[table.of] = after.replace({LOADED_FROM: {"": None}}).astype("str")

    def _plan_postings(self) -> None:
        """POSTED follows each job's `company`."""
        shape, jobs = (
            Shape(POSTED),
            self._rows(JOBS).dropna(subset="company").drop_duplicates("id", keep="last"),
        )
        if len(jobs) or self._options.sync:
            before = self._stored.read(shape, [], None if self._options.sync else jobs["id"], end=TO)
            posted = pd.DataFrame({FROM: self._resolve(COMPANY, jobs["company"]), TO: jobs["id"]})
            others = before[~among(before[TO], jobs["id"])]
            self._link(shape, before, self._staying(shape, pd.concat([others, posted])))

    def _plan_links(self, table: Table) -> None:
        if table not in self._checked.rows and not self._options.sync:
            return
        rows, shape = self._resolved_rows(table), table.shape
        before = self._named(shape, [*rows, LOADED_FROM], rows)
        after = self._staying(shape, self._merge(table, before, rows))
        self._link(shape, before, rules.without_echoes(after) if table is EMPLOYMENT else after)

    def _plan_skills(self) -> None:
        """Stated links, and those in the text of whoever states none. A new skill is sought in all text."""
        rows = {table: self._resolved_rows(table) for table in extraction.TEXTS}
        grown = SKILLS in self._nodes_before and len(self._nodes[SKILL]) > len(self._nodes_before[SKILLS])
        everyone = grown or SKILLS in self._checked.rows
        before, after, texts = {}, {}, {}
        for table, (owners, _) in extraction.TEXTS.items():
            near = None if everyone else pd.concat([self._rows(owners)["id"], rows[table][FROM]])
            before[table], open_texts = self._skill_links(table, rows[table], near)
            merged = self._merge(table, before[table], rows[table])
            after[table] = extraction.loaded(self._staying(table.shape, merged))
            texts[table] = extraction.silent(open_texts, after[table])

        if any(map(len, texts.values())):
            self._plan_vocabulary(SKILLS)
            skills = self._nodes[SKILL]
            if self._options.sync:
                skills = _in_use(skills, (links[TO] for links in after.values()))
            finder = Finder(skills)
            after = {table: extraction.extended(after[table], texts[table], finder) for table in after}
            found = _in_use(finder.skills, (links[TO] for links in after.values()))
            self._nodes[SKILL] = pd.concat([self._nodes[SKILL], found]).drop_duplicates("id")
        for table, links in after.items():
            self._link(table.shape, before[table], links)

    def _skill_links(
        self, table: Table, rows: pd.DataFrame, near: pd.Series | None
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The stored links that may change, and the texts, as they will be, that may have to be searched.

        Only a sync takes a stated link away, so whoever has stated links alone needs neither.
        """
        (owners, searched), shape, stored = extraction.TEXTS[table], table.shape, self._stored
        planned, columns = self._nodes[owners.of][["id", *searched]], [*rows, LOADED_FROM]
        if self._options.sync:
            return stored.read(shape, columns), planned
        quiet = stored.unlinked_or_marked(shape, rules.EXTRACTED, near)
        links = [
            stored.read(shape, columns, quiet),
            stored.between(shape, columns, rows[~among(rows[FROM], quiet)]),
        ]
        texts = [
            planned[among(planned["id"], quiet) | ~among(planned["id"], self._nodes_before[owners]["id"])],
            stored.read(owners.shape, searched, quiet[~among(quiet, planned["id"])]),
        ]
        return pd.concat(links, ignore_index=True), pd.concat(texts)

    def _plan_applications(self) -> None:
        """One table, whose label picks the relation. The metapaths follow from all of it."""
        if APPLICATIONS not in self._checked.rows and not self._options.sync:
            return
        rows = self._rows(APPLICATIONS)
        shapes = {"true": APPLICATIONS.shape, "false": replace(APPLICATIONS.shape, of=DECLINED)}
        columns = [*rows.columns.drop(["label", LOADED_FROM], errors="ignore"), LOADED_FROM]
        before = {label: self._named(shape, columns, rows) for label, shape in shapes.items()}
        labelled = pd.concat(found.assign(label=label) for label, found in before.items())
        after = self._staying(APPLICATIONS.shape, self._merge(APPLICATIONS, labelled, rows))
        for label, shape in shapes.items():
            self._link(shape, before[label], after.loc[after["label"] == label, columns])
        applied = after.loc[after["label"] == "true", [FROM, TO]]
        if not self._options.sync:
            others = difference(APPLICATIONS.shape, labelled, self._stored.read(APPLICATIONS.shape, [])).added
            applied = pd.concat([others, applied])
        self._link_changes += metapath_changes(self._stored, applied)

    def _drop_unused_names(self) -> None:
        for table in VOCABULARIES:
            used = (ids for node, ids in self._linked if node == table.of)
            self._nodes[table.of] = _in_use(self._nodes[table.of], used)

    def _rows(self, table: Table) -> pd.DataFrame:
        none = pd.DataFrame(columns=[column.field for column in table.columns], dtype="str")
        return self._checked.rows.get(table, none)

    def _resolved_rows(self, table: Table) -> pd.DataFrame:
        rows, target = self._rows(table), table.shape.ids[TO]
        named = any(target == names.of for names in VOCABULARIES)
        return rows.assign(**{TO: self._resolve(target, rows[TO])}) if named else rows

    def _read(self, shape: Shape, columns: list[str], near: pd.Series | None) -> pd.DataFrame:
        return self._stored.read(shape, columns, None if self._options.sync else near)

    def _named(self, shape: Shape, columns: list[str], rows: pd.DataFrame) -> pd.DataFrame:
        if self._options.sync:
            return self._stored.read(shape, columns)
        return self._stored.between(shape, columns, rows)

    def _merge(self, table: Table, before: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
        source = self._options.source
        after = merge(table, before, rows, source, sync=table in self._checked.synced)
        if dropped := (after[LOADED_FROM] == "").sum():
            held = held_by(source, before)
            if dropped == held or (dropped >= LARGE_COUNT and dropped > held * LARGE_SHARE):
                self.large_removals.append(f"{dropped:,} of {held:,} {table.name}")
        return after

    def _resolve(self, node: NodeType, names: pd.Series) -> pd.Series:
        if names.empty:
            return names
        self._plan_vocabulary(next(table for table in VOCABULARIES if table.of == node))
        ids, self._nodes[node] = vocabulary.resolved(node, names, self._nodes[node])
        return ids

    def _staying(self, shape: Shape, links: pd.DataFrame) -> pd.DataFrame:
        """Without those that have lost their last source, or one of their ends."""
        if self._options.sync:
            for end, node in shape.ids.items():
                links = links[among(links[end], self._nodes[node]["id"])]
        return links[links[LOADED_FROM] != ""] if LOADED_FROM in links else links

    def _link(self, shape: Shape, before: pd.DataFrame, after: pd.DataFrame) -> None:
        self._link_changes.append(difference(shape, before, after))
        self._linked += ((node, after[end]) for end, node in shape.ids.items())


def metapath_changes(stored: Stored, applied: pd.DataFrame) -> Iterator[Change]:
    """What makes the stored metapaths those of the applications `applied`, which are all that there are."""
    (members, member_ids), (jobs, job_ids) = (pd.factorize(applied[end], sort=True) for end in (FROM, TO))
    for relation, found in metapaths.derive(members, jobs).items():
        ids = job_ids if relation.source == JOBS.of else member_ids
        after = pd.DataFrame({FROM: ids[found.source], TO: ids[found.target], "weight": found.weight})
        shape = Shape(relation, {"weight": Type.INTEGER})
        yield difference(shape, stored.read(shape, ["weight"]), after.astype("str"))


def _in_use(nodes: pd.DataFrame, references: Iterable[pd.Series]) -> pd.DataFrame:
    """The skills, companies or schools that their own table lists, or that anything refers to."""
    used = pd.concat([nodes["id"][:0], *references])
    return nodes[nodes[LOADED_FROM].notna() | among(nodes["id"], used)]
