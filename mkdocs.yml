# The site that `make docs` builds with Zensical, which reads the configuration of MkDocs.
site_name: Interlock
site_dir: site
use_directory_urls: false

theme:
  font: false
  features: [content.code.copy, navigation.footer, navigation.tabs, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

markdown_extensions:
  - tables
  - toc: { permalink: true }
  - pymdownx.highlight
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:pymdownx.superfences.fence_code_format

nav:
  - README.md
  - Start:
      - start/tutorial.md
      - start/new-project.md
      - start/concepts.md
      - start/glossary.md
  - Build:
      - Tools:
          - how-to/tools.md
          - how-to/stripe.md
          - how-to/errors.md
          - how-to/reconcile.md
          - how-to/values.md
      - Rules:
          - how-to/guards.md
          - how-to/grounding.md
          - how-to/approvals.md
          - how-to/several-approvers.md
          - how-to/quotas.md
          - how-to/budgets.md
          - how-to/sensitive-values.md
          - how-to/check-the-answer.md
      - Processes that take time:
          - how-to/webhooks.md
          - how-to/holds.md
          - how-to/undo.md
          - how-to/payables.md
      - Models:
          - how-to/models.md
          - how-to/local-model.md
          - how-to/typed-output.md
          - how-to/attachments.md
      - Users:
          - how-to/conversations.md
          - how-to/chat.md
          - how-to/credentials.md
      - Agents that you already have:
          - how-to/gateway.md
          - how-to/frameworks.md
          - how-to/mcp-server.md
      - Other agents and systems:
          - how-to/sub-agents.md
          - how-to/forks.md
          - how-to/mcp.md
          - how-to/pydantic-ai.md
          - how-to/temporal.md
      - Testing:
          - how-to/testing.md
          - how-to/backtests.md
      - Shipping a change:
          - how-to/dry-runs.md
          - how-to/evaluate.md
          - how-to/variants.md
  - Operate:
      - operate/runs.md
      - operate/dead-letters.md
      - operate/runbook.md
      - operate/alerts.md
      - operate/pausing.md
      - operate/console.md
      - operate/api.md
      - operate/telemetry.md
      - operate/stats.md
      - operate/audit.md
      - operate/erase.md
      - operate/deployment.md
      - operate/upgrades.md
      - operate/scaling.md
      - operate/embedded.md
  - Reference:
      - reference/python.md
      - reference/cli.md
      - reference/http.md
      - reference/settings.md
      - reference/limits.md
      - reference/errors.md
      - reference/journal.md
      - reference/temporal.md
  - Internals:
      - internals/state-machine.md
      - internals/recovery.md
      - internals/local-lane.md
      - internals/isolation.md
  - Evidence:
      - evidence/guarantees.md
      - evidence/soak.md
      - evidence/faults.md
      - evidence/airline.md
      - evidence/speed.md
      - evidence/scale.md
      - evidence/comparison.md
