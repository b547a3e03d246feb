# For conda.sh, which sets the two variables.
package:
  name: limno
  version: ${{ env.get("LIMNO_VERSION") }}

build:
  script: cp -a "${{ env.get("LIMNO_INSTALLED") }}/." "$PREFIX"

requirements:
  host:
    - fmt
    - isa-l
    - libcurl
    - freexl
    - icu
    - libgdal-core
    - libxml2-devel
    - libhwy
    - libiconv
    - libsqlite
    - libsvm
    - libtiff
    - libutf8proc
    - mosquitto
    - openssl
    - plutovg
    - sqlitecpp
    - tbb-devel
    - tomlplusplus
    - zlib
  run:
    - libstdcxx >=15
    - libgcc >=15
    - libgdal-jp2openjpeg
    - libgdal-netcdf
    - libxgboost 3.4.* cpu*
    - liblightgbm 4.7.* cpu*
    - libsvm 337.*
    - _openmp_mutex * *_llvm
    - isa-l
    - mosquitto 2.0.*
    - plutovg 1.*
    - sqlitecpp
    - tomlplusplus 3.*
    - tzdata

about:
  summary: Water-quality maps with honest errors, and checked grades from live sensors
  license: MIT
