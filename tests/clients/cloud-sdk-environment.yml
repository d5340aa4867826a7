# Google's own bq, gsutil and gcloud, for the tests that drive them.
channels:
  - conda-forge
dependencies:
  - google-cloud-sdk=588.0.0
  - python=3.12
