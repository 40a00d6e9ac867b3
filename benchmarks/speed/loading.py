"""`load` beside py2neo's bulk merge. That checks nothing, finds no skills and derives no metapaths."""

import pandas as pd

from benchmarks.speed.harness import Row, apart, clock

BASELINE = "py2neo's bulk merge, with indexes"
_BATCH = 10_000
_LABELS = ("Member", "Job", "Skill", "Company", "School")
_LINKS = {
    "connections": ("CONNECTED_TO", "Member", "Member"),
    "member_skills": ("MASTERS", "Member", "Skill"),
    "job_skills": ("REQUIRES", "Job", "Skill"),
    "employment": ("WORKED_AT", "Member", "Company"),
    "education": ("STUDIED_AT", "Member", "School"),
}
_NEW_SHARE = 0.1


def rows(stage):
    """The update is a tenth of each table of links, held back from the first load."""
    first, update = stage.folder / "first", stage.folder / "update"
    for folder in first, update:
        folder.mkdir(exist_ok=True)
    for file in stage.tables.glob("*.csv"):
        table = _read(file)
        new = (
            table.sample(frac=_NEW_SHARE, random_state=0) if file.stem in (*_LINKS, "applications") else None
        )
        (table if new is None else table.drop(new.index)).to_csv(first / file.name, index=False)
        if new is not None:
            new.sort_index().to_csv(update / file.name, index=False)
    results = {}
    for contender in ours, py2neo:
        with stage.home("loaded"):
            results[contender] = [apart(contender, stage, tables) for tables in (first, update, stage.tables)]
    for number, (work, target) in enumerate(
        [("First load", 5), ("Loading a tenth more over Bolt", 2), ("Loading all the files again", 2)]
    ):
        yield Row(work, BASELINE, target, results[ours][number], results[py2neo][number])


def ours(stage, tables):
    from app.workflows import loading

    with clock() as result:
        loading.load(stage.workspace("loaded"), [tables])
    return result


def py2neo(stage, folder):
    from py2neo import Graph
    from py2neo.bulk import merge_nodes, merge_relationships

    def batches(table):
        rows = table.to_numpy(object, na_value=None).tolist()
        return (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))

    def nodes(label, table):
        for batch in batches(table):
            merge_nodes(graph.auto(), batch, (label, "id"), keys=list(table))

    def links(type, source, target, table):
        for label, column in zip((source, target), table, strict=False):
            if label not in ("Member", "Job"):
                nodes(label, table[column].drop_duplicates().to_frame("id"))
        for batch in batches(table):
            data = [(row[0], row[2:], row[1]) for row in batch]
            ends = {"start_node_key": (source, "id"), "end_node_key": (target, "id")}
            merge_relationships(graph.auto(), data, type, keys=list(table)[2:] or ["unused"], **ends)

    with clock() as result:
        address = stage.workspace("loaded").server.start()
        graph = Graph(address.uri, auth=(address.user, address.password), name=address.database)
        for label in _LABELS:
            graph.run(f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{label}) REQUIRE n.id IS UNIQUE")
        tables = {file.stem: _read(file) for file in folder.glob("*.csv")}
        if "members" in tables:
            nodes("Member", tables["members"])
            nodes("Job", tables["jobs"])
            links("POSTED", "Company", "Job", tables["jobs"][["company", "id"]].dropna())
        for label, applications in tables["applications"].groupby("label"):
            links("APPLIED_TO" if label == "1" else "DECLINED", "Member", "Job", applications)
        for name, ends in _LINKS.items():
            links(*ends, tables[name])
    result.facts["relationships"] = graph.evaluate("MATCH ()-[r]->() RETURN count(r)")
    return result


def _read(file):
    return pd.read_csv(file, dtype=str, keep_default_na=False, na_values=[""])
