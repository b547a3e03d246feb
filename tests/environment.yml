# For the tests that drive a running server and validate its deployment, and for the pages' lint.
name: limno-checks
channels:
  - conda-forge
dependencies:
  - nodejs=22
  - terraform=1.15
  - terraform-provider-aws=6
  - docker-compose=5
