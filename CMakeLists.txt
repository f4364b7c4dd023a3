cmake_minimum_required(VERSION 3.28)
project(eyelid VERSION 0.8.0 LANGUAGES CXX)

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

# Headers in src/ are included by their paths from there, and all others from the root.
include_directories(src .)

# Each folder of src/ depends only on those before it. eyelid-camera needs none of `hub_folders`.
set(folders
  base
  video/bitstream video/media
  vision/types vision/gate vision/track vision/detect vision/train
  pipeline/messages pipeline/events pipeline/camera pipeline/learn pipeline/hub
  transport
  addons/radio addons/wake addons/lamps
  storage/database storage/gates storage/events
  output/report output/results
  run/protocol run/live_camera run/demo run/scan run/live_hub run/config run/dashboard run/lamp_job)
set(hub_folders
  vision/detect vision/train pipeline/learn pipeline/hub storage/database storage/gates storage/events
  output/report output/results run/demo run/scan run/live_hub run/config run/dashboard run/lamp_job)
if(EYELID_CAMERA_ONLY)
  list(REMOVE_ITEM folders ${hub_folders})
endif()
foreach(folder ${folders})
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(apps)
if(EYELID_CAMERA_ONLY)
  return()
endif()
add_subdirectory(lab)
if(NOT EYELID_TESTS)
  return()
endif()
add_subdirectory(testing EXCLUDE_FROM_ALL)
add_subdirectory(lab/bench)

# scripts/fuzz builds this with clang. The target gives the linter its flags.
add_library(fuzz_parsers OBJECT EXCLUDE_FROM_ALL fuzz/parsers.cc)
target_link_libraries(fuzz_parsers PRIVATE eyelid_base)
# Likewise for scripts/neon.
add_library(neon_digest OBJECT EXCLUDE_FROM_ALL tests/neon/digest.cc)
target_link_libraries(neon_digest PRIVATE eyelid_base)
