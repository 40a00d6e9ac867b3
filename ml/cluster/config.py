"""The `[cluster]` settings. Importing this imports neither torch nor Ray."""

import re

from pydantic import BaseModel, ConfigDict, PositiveInt, field_validator


class ClusterConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    address: str | None = None
    """The head's `host:port`. Without it, everything runs in one process."""
    worker_cpus: PositiveInt | None = None
    """The cores of each worker. By default, those of a typical machine, or its share for each GPU."""

    @field_validator("address")
    @classmethod
    def _host_and_port(cls, address: str | None) -> str | None:
        parts = re.fullmatch(r"(?:[\w-]{1,63}(?:\.[\w-]{1,63})*|\[[\da-fA-F:]+\]):([0-9]+)", address or "")
        if address and not (parts and 0 < int(parts[1]) < 2**16):
            raise ValueError("give the head's host and port, as `ray start --address` takes them")
        return address
