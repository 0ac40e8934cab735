"""HTTP, MCP and the web page. Each turns a request into a `Memory` call, by way of the `Gateway`."""
