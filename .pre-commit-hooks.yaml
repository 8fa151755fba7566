# An edit to a reference can put an unchanged skill over budget, so neither is given the names of files.
- id: context-budget
  name: Context Budget
  description: Fails on any error in skills, instructions and tools.
  language: node
  entry: context-budget check
  pass_filenames: false
- id: context-budget-growth
  name: Context Budget, since the last commit
  description: Fails only on new errors, and on adding too much to every model call.
  language: node
  entry: context-budget check --since HEAD
  args: [--max-growth, "500"]
  pass_filenames: false
