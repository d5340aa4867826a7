actions:
  - view:
      filename: opening_hours.sql
      description: From an action configuration
