"""The agent's tools. Context Budget reads this file and never runs it."""

from typing import Literal

from langchain_core.tools import tool

from operations import inventory, logs


@tool
def execute_sql(query: str, full: bool = False) -> list[dict]:
    """Run a read-only SQL query on the network inventory.

    The inventory is a snapshot that is refreshed every five minutes, so a
    fault younger than that may not show yet. Use search_logs for those.

    Only SELECT is allowed. Join on device_id rather than on hostname, since
    a device keeps its id when it is renamed.

    Args:
        query: One SELECT statement.
        full: Return every row, not only the first page.

    Returns:
        One object for each row, keyed by column name.

    Examples:
        Every edge router of a site:
            SELECT hostname FROM devices WHERE site = 'ams' AND role = 'edge'

        The interfaces of one device that are down:
            SELECT name FROM interfaces WHERE device_id = 17 AND NOT oper_up

        How many BGP sessions are in each state:
            SELECT state, count(*) FROM bgp_peers GROUP BY state
    """
    return inventory.select(query, full=full)


@tool
def search_logs(hostname: str, since: str, level: Literal["error", "warning", "info"] = "warning") -> list[str]:
    """Return a device's syslog lines from a UTC time on, oldest first."""
    return logs.search(hostname, since, level)
