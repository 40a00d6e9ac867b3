"""From files, through checked tables, to the graph."""
