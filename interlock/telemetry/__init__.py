"""Spans, metrics and logs. All come from committed journal events, so a replay adds none."""
