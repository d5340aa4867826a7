defaultProject: library
defaultLocation: EU
defaultDataset: lending
defaultAssertionDataset: lending_checks
vars:
  longLoanDays: "14"
