"""A synthetic labour market, written as input tables."""

from etl.sample.files import write_sample
from etl.sample.simulation import simulate

__all__ = ["simulate", "write_sample"]
