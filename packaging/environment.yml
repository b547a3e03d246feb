name: limno-packaging
channels:
  - conda-forge
dependencies:
  - rattler-build
