# Every worker of a task queue reports the same dead letters, so those rules take the maximum.
groups:
  - name: interlock
    rules:
      - alert: InterlockNoWorker
        expr: absent(interlock_dead_letters_open)
        for: 5m
        labels: {severity: page}
        annotations:
          summary: No worker is up and able to read the journal.

      - alert: InterlockWriteInDoubt
        expr: >-
          max by (gen_ai_agent_name, interlock_reason) (
            interlock_dead_letters_open{interlock_reason=~"outcome_unknown|duplicate_effect|conflicting_outcome"}
          ) > 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.gen_ai_agent_name }} has {{ $value }} open {{ $labels.interlock_reason }}."
          description: See `interlock dlq list`, and the reason's section in docs/operate/runbook.md.

      - alert: InterlockVerificationFailed
        expr: >-
          sum by (gen_ai_agent_name, gen_ai_tool_name) (increase(
            interlock_verifications_total{interlock_outcome="failed", gen_ai_tool_name!="final_result"}[15m]
          )) > 0
        labels: {severity: ticket}
        annotations:
          summary: "A result of {{ $labels.gen_ai_tool_name }} did not pass verification."

      - alert: InterlockDeadLetterWaiting
        expr: max by (gen_ai_agent_name) (interlock_dead_letters_age_seconds) > 3600
        labels: {severity: ticket}
        annotations:
          summary: "A dead letter of {{ $labels.gen_ai_agent_name }} has waited {{ $value | humanizeDuration }}."

      - alert: InterlockToolFailing
        expr: >-
          sum by (gen_ai_tool_name) (rate(interlock_tool_attempts_total{interlock_outcome!~"ok|pending|rejected"}[10m]))
          / sum by (gen_ai_tool_name) (rate(interlock_tool_attempts_total[10m]))
          > 0.25
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the attempts at {{ $labels.gen_ai_tool_name }} fail."

      - alert: InterlockModelFailing
        expr: >-
          (
            sum by (gen_ai_request_model) (rate(gen_ai_client_operation_duration_seconds_count{error_type!=""}[10m]))
            or 0 * count by (gen_ai_request_model) (gen_ai_client_operation_duration_seconds_count)
          )
          / sum by (gen_ai_request_model) (rate(gen_ai_client_operation_duration_seconds_count[10m]))
          > 0.25
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls of {{ $labels.gen_ai_request_model }} fail."

      - alert: InterlockManyDenials
        expr: >-
          sum by (gen_ai_agent_name) (rate(interlock_guardrail_verdicts_total{interlock_verdict="deny"}[30m]))
          / sum by (gen_ai_agent_name) (rate(interlock_guardrail_verdicts_total[30m]))
          > 0.3
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls of {{ $labels.gen_ai_agent_name }} are denied."

      - alert: InterlockTokensWasted
        expr: >-
          sum by (gen_ai_agent_name) (rate(interlock_step_tokens_sum{interlock_productive="false"}[30m]))
          / sum by (gen_ai_agent_name) (rate(interlock_step_tokens_sum[30m]))
          > 0.5
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.gen_ai_agent_name }} spends {{ $value | humanizePercentage }} of its tokens on steps that change nothing."
