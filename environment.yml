name: limno
channels:
  - conda-forge
dependencies:
  # Build
  - cxx-compiler=2.0
  - cmake>=3.28
  - ninja
  - ccache
  - pkg-config
  - patchelf
  # Libraries
  - libgdal-core=3.13
  - eigen=5.0
  - libxgboost=3.4.*=cpu*
  - liblightgbm=4.7.*=cpu*
  - libsvm=337
  # GNU's OpenMP makes a system call for every loop of a one-thread LightGBM fit.
  - _openmp_mutex=*=*_llvm
  - libhwy=1.4
  - tbb-devel
  - fmt=12.1
  - cli11=2
  - nlohmann_json=3.12
  - tomlplusplus=3
  - inja=3.5
  - indicators=2
  - uchardet
  - libiconv
  - libutf8proc
  - plutovg=1
  - font-ttf-ubuntu
  - cpp-httplib=0.43
  - libcurl
  - sqlite>=3.53
  - sqlitecpp
  # It brings the broker that the tests start, too.
  - mosquitto=2.0
  # Tests
  - catch2=3
  # Lint
  - clang-tools=22.1.0
  - clang-22=22.1.0
  - shellcheck=0.11
  - ruff=0.16
  - mypy
