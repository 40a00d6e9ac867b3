"""The graph's node types and relations, declared once. Loading, export and the models all follow these."""

from dataclasses import dataclass

OWNED = "Nearhire"
"""The label on every node that nearhire creates. It reads, changes and deletes no other."""


@dataclass(frozen=True)
class NodeType:
    label: str

    @property
    def labels(self) -> str:
        return f"{self.label}:{OWNED}"

    @property
    def vector_index(self) -> str:
        return f"nearhire_{self.label.lower()}_embedding"

    def uid(self, id: str) -> str:
        """The key under the uniqueness constraint.

        A constraint on `Company.id` would also bind the user's own `Company` nodes in a shared database.
        """
        return f"{self.label}:{id}"


@dataclass(frozen=True)
class Relation:
    type: str
    source: NodeType
    target: NodeType
    undirected: bool = False
    """Stored once, from the smaller id to the larger."""


MEMBER = NodeType("Member")
JOB = NodeType("Job")
SKILL = NodeType("Skill")
COMPANY = NodeType("Company")
SCHOOL = NodeType("School")
NODE_TYPES = (MEMBER, JOB, SKILL, COMPANY, SCHOOL)

MODEL = NodeType("Model")
WEIGHTS = NodeType("Weights")
REVISION = NodeType("Revision")
LEASE = NodeType("Lease")
RUN = NodeType("Run")
LOAD = NodeType("Load")
TOMBSTONE = NodeType("Tombstone")
SHOWN_LIST = NodeType("ShownList")

CONNECTED_TO = Relation("CONNECTED_TO", MEMBER, MEMBER, undirected=True)
APPLIED_TO = Relation("APPLIED_TO", MEMBER, JOB)
MASTERS = Relation("MASTERS", MEMBER, SKILL)
WORKED_AT = Relation("WORKED_AT", MEMBER, COMPANY)
STUDIED_AT = Relation("STUDIED_AT", MEMBER, SCHOOL)
REQUIRES = Relation("REQUIRES", JOB, SKILL)
POSTED = Relation("POSTED", COMPANY, JOB)
CO_APPLY = Relation("CO_APPLY", MEMBER, MEMBER, undirected=True)
CO_APPLIED = Relation("CO_APPLIED", JOB, JOB, undirected=True)
METAPATHS = (CO_APPLY, CO_APPLIED)
RELATIONS = (CONNECTED_TO, APPLIED_TO, MASTERS, WORKED_AT, STUDIED_AT, REQUIRES, POSTED, *METAPATHS)
"""The nine relations that the models learn from."""

DECLINED = Relation("DECLINED", MEMBER, JOB)
SHORTLISTED = Relation("SHORTLISTED", JOB, MEMBER)

TOP_CANDIDATE = Relation("TOP_CANDIDATE", JOB, MEMBER)
TOP_JOB = Relation("TOP_JOB", MEMBER, JOB)
STORED_LISTS = (TOP_CANDIDATE, TOP_JOB)
SIDES = (JOB, MEMBER)
"""What a list can be for."""
ID_COLUMNS = {JOB: ("job_id", "member_id"), MEMBER: ("member_id", "job_id")}
"""The owner's and the entries', in a list for each side."""


UNIQUE_UID = f"CREATE CONSTRAINT nearhire_uid IF NOT EXISTS FOR (n:{OWNED}) REQUIRE n.uid IS UNIQUE"


def index_statements() -> list[str]:
    """The constraint that writers look nodes up by, `id` indexes for analysts, and one for the log's age."""
    return [
        UNIQUE_UID,
        *(
            f"CREATE INDEX nearhire_{node.label.lower()}_id IF NOT EXISTS FOR (n:{node.label}) ON (n.id)"
            for node in NODE_TYPES
        ),
        f"CREATE INDEX nearhire_shown_at IF NOT EXISTS FOR (n:{SHOWN_LIST.label}) ON (n.shown_at)",
    ]
