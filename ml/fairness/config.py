"""The `[fairness]` settings. Importing this does not import torch."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, model_validator


class FairnessConfig(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    demographics: Path | None = None
    """A table of `member_id` and attributes. A relative path starts from the home folder."""
    attribute: str | None = None
    """The column whose groups each list of people should hold in their pool's shares. None is off."""

    @model_validator(mode="after")
    def _has_a_file(self) -> "FairnessConfig":
        if self.attribute and not self.demographics:
            raise ValueError("attribute needs demographics, the file that holds it")
        return self
