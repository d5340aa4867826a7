# What builds the test of Google's Go client.
channels:
  - conda-forge
dependencies:
  - go-nocgo=1.26
