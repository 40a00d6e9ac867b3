"""From the graph, through arrays and models, to scores."""
