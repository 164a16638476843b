"""What runs in a query's own process. It imports nothing else of Redraft, so that it starts quickly."""
