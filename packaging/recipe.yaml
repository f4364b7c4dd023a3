# scripts/package builds this. The pins are those of pixi.toml.
context:
  version: ${{ env.get("EYELID_VERSION") }}

package:
  name: eyelid
  version: ${{ version }}

source:
  path: ..

build:
  script:
    - cmake -S . -B conda-build -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release -DEYELID_TESTS=OFF
    - cmake --build conda-build --parallel "${CPU_COUNT}"
    - cmake --install conda-build --strip

requirements:
  build:
    - cmake >=3.28
    - cxx-compiler 2.0.*
    - gxx_linux-64 15.*
    - ninja 1.*
    - pkg-config
  host:
    - cereal 1.3.*
    - cli11 2.7.*
    - cpp-httplib 0.43.*
    - eigen 5.0.*
    - ffmpeg 8.1.* gpl*
    - fmt 12.1.*
    - libboost-headers 1.*
    - libcurl 8.*
    - libexif 0.6.*
    - libhwy 1.4.*
    - libopencv 4.13.* headless*
    - mosquitto 2.0.*
    - nlohmann_json 3.12.*
    - onnx 1.21.*
    - onnxruntime-cpp 1.24.* *cpu
    - openssl 3.*
    - prometheus-cpp 1.3.*
    - sqlitecpp 3.3.*
    - tomlplusplus 3.3.*
    - zlib 1.*
  run:
    - cpp-httplib 0.43.*
    - ffmpeg 8.1.* gpl*
    - libexif 0.6.*
    - libhwy 1.4.*
    - libopencv 4.13.* headless*
    - libprotobuf
    - mosquitto 2.0.*
    - onnx 1.21.*
    # Any build, so that one with CUDA can be chosen.
    - onnxruntime-cpp 1.24.*
    - prometheus-cpp 1.3.*
    - sqlitecpp 3.3.*
    - tomlplusplus 3.3.*

tests:
  - package_contents:
      bin:
        - eyelid
        - eyelid-camera
        - eyelid-lab
      files:
        - share/bash-completion/completions/eyelid
        - share/zsh/site-functions/_eyelid-camera
  - script:
      - eyelid-camera --version
      - eyelid wake simulate --help | grep -e --runs
      - XDG_CACHE_HOME="$PWD" eyelid demo --gate motion | grep "Found 4 events"

about:
  summary: A camera filter that teaches itself
  # It links FFmpeg's GPL build: see docs/licences.md.
  license: Apache-2.0 AND GPL-3.0-or-later
  license_file:
    - LICENSE
    - docs/licences.md
