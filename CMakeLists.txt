cmake_minimum_required(VERSION 3.28)
project(eyelid VERSION 0.7.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
# Most of a file's time goes on the same headers and templates, so each target is one unit.
option(CMAKE_UNITY_BUILD "Compile the files of each target together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

option(EYELID_CAMERA_ONLY "Build eyelid-camera alone, with no need of what the hub links" OFF)
option(EYELID_TESTS "Declare the tests and benchmarks" ON)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
enable_testing()

# Each folder depends only on those before it.
foreach(folder core codec media gate track radio light link events camera wire wake sensor teacher learn store hub report ledger scene scan live config dashboard lamps eval wakelab tracklab)
  add_subdirectory(src/${folder})
  if(EYELID_CAMERA_ONLY AND folder STREQUAL "sensor")
    break()
  endif()
endforeach()
add_subdirectory(apps)
if(EYELID_CAMERA_ONLY OR NOT EYELID_TESTS)
  return()
endif()
add_subdirectory(bench)

# scripts/fuzz builds this with clang. The target gives the linter its flags.
add_library(fuzz_parsers OBJECT EXCLUDE_FROM_ALL fuzz/parsers.cc)
target_link_libraries(fuzz_parsers PRIVATE eyelid_core)
# Likewise for scripts/neon.
add_library(neon_digest OBJECT EXCLUDE_FROM_ALL tests/neon/digest.cc)
target_link_libraries(neon_digest PRIVATE eyelid_core)
