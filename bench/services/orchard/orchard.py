"""An MCP server for a fruit farm, from planting to dispatch. It is sound unless --bug is given."""

import argparse

import coldstore
import growing
import picking
import selling
from farmstead import BUGS, farm
from mcp.server.fastmcp import FastMCP


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bug", action="append", default=[], choices=[*BUGS, "all"], help="switch on a planted bug")
    chosen = parser.parse_args().bug
    farm.bugs.update(BUGS if "all" in chosen else chosen)

    server = FastMCP(
        "orchard",
        instructions="Records of a fruit farm. Fruit is picked from blocks into bins, which are stored and sold.",
        log_level="WARNING",
    )
    for department in (growing, picking, coldstore, selling):
        department.register(server)
    server.run()


if __name__ == "__main__":
    main()
