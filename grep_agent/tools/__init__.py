"""The tools that a model may call, shared by the loop and the MCP server."""
