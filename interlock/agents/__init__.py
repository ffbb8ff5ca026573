"""What users write: agents, tools and hooks. Only activities run any of it."""
