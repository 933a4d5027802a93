# What scripts/conda builds and tests with: conda-forge's current versions.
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
  - graphviz
  - gtest
  - gxx
  - iverilog
  - libboost-devel
  - make
  - matplotlib-base
  - mypy
  - networkx
  - ninja
  - nlohmann_json
  - nodejs
  - pandas
  - pkg-config
  - pugixml
  - pybind11
  - python
  - rapidcheck
  - tomlplusplus
  - verilator
  - xxhash
  - yosys
  - zlib
