"""The keys under `report`."""

from pydantic import Field

from synthtrial.config.section import Section


class ReportConfig(Section):
    max_datasets: int = Field(12, ge=0)
    """How many datasets get figures of their own."""
