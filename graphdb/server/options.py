"""What a user can set about the local server."""

from pathlib import Path

import psutil
from pydantic import BaseModel, ByteSize, ConfigDict, Field

MIB = 2**20


def _default_memory() -> ByteSize:
    return ByteSize(min(psutil.virtual_memory().total // 3, 3072 * MIB))


class ServerOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    mirror: str | None = Field(default=None, pattern="^https?://")
    """A Maven repository to fetch Neo4j from, in place of Maven Central."""
    java: Path | None = None
    """A Java 17 or 21 executable, in place of the bundled one."""
    memory: ByteSize = Field(default_factory=_default_memory, ge=512 * MIB)
    """The most that heap and page cache may grow to. Neither is taken before it is needed."""

    @property
    def heap_mib(self) -> int:
        return self.memory // MIB * 2 // 3

    @property
    def page_cache_mib(self) -> int:
        return self.memory // MIB - self.heap_mib
