# Low, so that a small example goes over it. The default is 10,000.
budgets:
  overhead: { tokens: 2000 }
