"""How a computed result came about."""

from pydantic import BaseModel


class Operand(BaseModel):
    """A table that a query read."""

    name: str  # in the SQL
    source_id: int
    origin: int
    file: str
    place: int  # among its source's tables
    rows: int
    behind: int  # how many of them the result comes from
    places: list[tuple[int, int]] = []  # of the first of those, in the source's text
    units: dict[str, str] = {}  # of the columns that the query names


class Calculation(BaseModel):
    sql: str
    operands: list[Operand]
    is_sample: bool = False  # the result is some rows of a longer one, in no order

    @property
    def files(self) -> str:
        return ", ".join(dict.fromkeys(operand.file for operand in self.operands))

    @property
    def account(self) -> str:
        """For a writer and a judge. It has none of the model's own words, which would pass for evidence."""
        tables = " and ".join(f"all {operand.rows} rows of {operand.name}" for operand in self.operands)
        units = "".join(f"; {name} is in {unit}" for each in self.operands for name, unit in each.units.items())
        return f"Computed by a program over {tables}: {' '.join(self.sql.split())}{units}"
