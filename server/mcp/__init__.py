"""The MCP server, which offers workflows as tools to a coding agent."""
