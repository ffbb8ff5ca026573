#!/bin/sh
# Creates TEMPORAL_NAMESPACE unless it exists, and waits until it can be used.
set -eu

# The server opens its port before it answers, and learns of a new namespace seconds after
# creating it. So the test is a request inside the namespace, not a look-up of it.
for _ in $(seq 60); do
    if temporal workflow count --command-timeout 10s; then
        exit 0
    fi
    temporal operator namespace create --namespace "$TEMPORAL_NAMESPACE" --retention 7d \
        --command-timeout 10s || true
    sleep 2
done

echo "Namespace $TEMPORAL_NAMESPACE is not usable at $TEMPORAL_ADDRESS: see the errors above." >&2
exit 1
