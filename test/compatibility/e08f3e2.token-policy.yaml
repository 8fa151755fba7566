# Replay it: context-budget simulate examples/transcripts --policy examples/support.token-policy.yaml

# A 32,000-token window, with limits on SQL rows, diffs, command output and recalled memories.
tier: medium
max_tool_result_chars: 2000

# This saves more tokens, but it breaks the prompt cache and drops the ticket's number. Remove it and compare.
keep_recent_turns: 4

max_input_tokens: 8000
enforce: true
