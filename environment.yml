# What scripts/conda builds and tests with: conda-forge's current versions. docs/installing.md
# lists those that were tried.
name: flitcube
channels:
  - conda-forge
  - nodefaults
dependencies:
  - bzip2
  - cli11
  - cmake
  - elfutils
  - fmt
  - git
  - gtest
  - gxx
  - iverilog
  - libboost-devel
  - make
  - ninja
  - nlohmann_json
  - nodejs
  - pkg-config
  - python
  - rapidcheck
  - tomlplusplus
  - verilator
  - xxhash
  - yosys
  - zlib
