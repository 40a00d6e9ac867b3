"""A sample made awkward: hubs, a crowded job and very long texts."""

import numpy as np
import pandas as pd

from etl.cells import MAX_CELL

HUBS = ("hub1", "hub2", "hub3")
"""The first works at the crowded job's company."""
CROWDED = "crowded"
LONGEST = "longest"
"""The id of a member, and of an open job, with a text near the limit."""


def read(folder, table):
    return pd.read_csv(folder / f"{table}.csv", dtype=str, keep_default_na=False)


def roughen(folder, seed):
    """Change the sample in `folder`. The shares give 30,000 connections and 5,000 applicants at `paper`."""
    rng = np.random.default_rng(seed)
    members, jobs, job_skills = (read(folder, table) for table in ("members", "jobs", "job_skills"))
    person = members.query("discoverable == 'true' and summary != '' and locations != ''").iloc[0]
    job = jobs.query("status == 'open' and company != ''").iloc[-1]

    def people(most, share):
        return rng.choice(members["id"], min(most, int(share * len(members))), replace=False)

    def lengthen(table, column, rows, characters):
        texts = table[column][table[column].str.len().between(1, 2000)].to_numpy()
        for row in rows:
            table.loc[row, column] = " ".join(rng.choice(texts, characters // 50))[:characters]

    added = {
        "connections": pd.concat(
            pd.DataFrame({"member_id": hub, "other_id": people(30_000, 0.91)}) for hub in HUBS
        ),
        "applications": pd.DataFrame(
            {"member_id": people(5_000, 0.152), "job_id": CROWDED, "applied_at": job["posted_at"], "label": 1}
        ),
        "employment": pd.DataFrame([{"member_id": HUBS[0], "company": job["company"], "start": "2020-01"}]),
        "job_skills": job_skills[job_skills["job_id"] == job["id"]].assign(job_id=CROWDED),
    }
    for table, rows in added.items():
        pd.concat([read(folder, table), rows]).to_csv(folder / f"{table}.csv", index=False)

    twins = [{**person, "id": id, "name": id, "email": "", "profile_url": ""} for id in (*HUBS, LONGEST)]
    members = pd.concat([members, pd.DataFrame(twins)], ignore_index=True)
    jobs = pd.concat([jobs, pd.DataFrame({**job, "id": id} for id in (CROWDED, LONGEST))], ignore_index=True)
    for name, table, column, rows in (
        ("members", members, "summary", members.index),
        ("jobs", jobs, "description", jobs.index[jobs["status"] == "open"]),
    ):
        chosen = rng.choice(rows, min(300, len(rows) // 20), replace=False)
        lengthen(table, column, chosen, 20_000)
        lengthen(table, column, [*chosen[:2], rows[-1]], MAX_CELL - 1000)
        table.to_csv(folder / f"{name}.csv", index=False)
