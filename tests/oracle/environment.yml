name: limno-oracle
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - scikit-learn
