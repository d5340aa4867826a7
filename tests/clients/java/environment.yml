# What builds the test of Google's Java client.
channels:
  - conda-forge
dependencies:
  - maven=3.9
  - openjdk=17
