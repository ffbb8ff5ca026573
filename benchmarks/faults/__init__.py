"""The comparison under faults."""
