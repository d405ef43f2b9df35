"""Lists the tools and calls one with the official SDK. Arguments: the server, a tool and its JSON."""

import asyncio
import json
import os
import sys

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client


async def main(server: str, tool: str, arguments: str) -> None:
    parameters = StdioServerParameters(command=server, args=["serve"], env=dict(os.environ))
    async with stdio_client(parameters) as streams, ClientSession(*streams) as session:
        await session.initialize()
        listed = await session.list_tools()
        result = await session.call_tool(tool, json.loads(arguments))
    print(json.dumps({"tools": len(listed.tools), "result": result.model_dump(mode="json", by_alias=True)}))


asyncio.run(main(*sys.argv[1:]))
