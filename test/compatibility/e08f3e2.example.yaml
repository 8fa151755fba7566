# This agent runs on a local model with an 8,000-token window, so its budgets are tighter than the defaults.
tier: small
budgets:
  skill_body: { lines: 60 }
  always_reference: { lines: 40 }
