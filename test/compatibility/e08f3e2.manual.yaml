tier: large # the window: small 8,000, medium 32,000, large 200,000; or context_window: N
tokenizer: o200k_base # or cl100k_base, or estimate (characters / 4)
runtimes: [claude-code] # default: those that the workspace shows
runtime_limits: # see runtimes.md
  codex: { instructions_chain_bytes: 65536 }
budgets: # these are the defaults; null lifts a limit
  skill_body: { lines: 350, tokens: 5000 }
  always_reference: { lines: 200, tokens: 3000 }
  on_intent_reference: { lines: 500, tokens: 7500 }
  docstring: { lines: 20 }
  tool: { tokens: 500 }
  description: { chars: 1024 }
  overhead: { percent: 25 }
rules: { oversized-tool: off } # error, warning, hint or off
keep_sections: ["Safety*"] # headings that an automatic fix never moves
overrides: # a later entry beats an earlier one
  - files: ["vendor/**"]
    budgets: { skill_body: { lines: 500 } }
    rules: { missing-reference: hint }
exclude: ["drafts/**"]
