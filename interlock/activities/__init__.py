"""Everything that touches the world: models, tools, hooks, the journal and webhooks."""
