# Ship it: context-budget export examples/clearing.token-policy.yaml --to langchain-js --recording examples/transcripts

# Once a request reaches 8,000 tokens, clear all but the newest tool result. What is cleared stays cleared.
clear_tool_results:
  trigger_tokens: 8000
  keep: 1
  inputs: true
  sticky: true
