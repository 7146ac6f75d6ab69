import pytest

from grep_agent.model.protocol import Call
from grep_agent.tools.toolbox import Toolbox
from library import Shelf

OFFICES = """\
# Offices

## Dunmarrow

### Reception

Visitors sign the book.

### Bicycles

The porter keeps the shed key.

The shed holds 14 bicycles, and the yard 9.

## Eskvale

### Reception

Visitors ring the bell.

| Room | Seats |
|---|---|
| Wren | 4 |
| Finch | 12 |

Nobody has counted the desks.

| Printer | Floor |
|---|---|
| Old | 1 |
"""


@pytest.fixture
def office(texts):
    (texts / "work").mkdir()
    (texts / "work/offices.md").write_text(OFFICES)
    rows = "".join(f"shop{n},{n * 10}\n" for n in range(1, 301))
    (texts / "work/sales.csv").write_text(f"Shop,Units sold\n{rows}")
    return texts


@pytest.fixture
def use(office):
    """Call a tool as an MCP client does, with nothing remembered."""

    def call(name, window=None, **arguments):
        return Toolbox(Shelf(office), window=window).run(Call(name, arguments)).text

    return call
