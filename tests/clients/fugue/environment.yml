# fugue-warehouses needs an older Python than the toolchain's, and Spark needs Java.
channels:
  - conda-forge
dependencies:
  - openjdk=17
  - pip
  - python=3.10
