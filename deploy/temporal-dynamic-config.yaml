# Temporal does not start without this file, and reads it again every minute.
# These two settings shorten the wait between an agent's steps.
history.transferProcessorMaxPollRPS:
  - value: 1000
system.enableActivityEagerExecution:
  - value: true
# Tenants take turns on a task queue that has a backlog.
matching.enableFairness:
  - value: true
