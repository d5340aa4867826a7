# S2, for the geography module. It needs an older Abseil than environment.yml, so it lives apart.
channels:
  - conda-forge
dependencies:
  - s2geometry=0.11.1
