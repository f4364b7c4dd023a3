# Builds every test. Tests are outside `all`, so that users never wait for them.
add_custom_target(tests)

# Sets `name` from the present folder's path: src/vision/gate is vision_gate, and lab/wake lab_wake.
macro(eyelid_folder_name)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "^src/" "" name ${name})
  string(REPLACE "/" "_" name ${name})
endmacro()

# eyelid_library(SOURCES ... [PUBLIC ...] [PRIVATE ...]) defines the folder's library, eyelid_NAME.
function(eyelid_library)
  eyelid_folder_name()
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(eyelid_${name} STATIC ${arg_SOURCES})
  target_link_libraries(eyelid_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE} fmt::fmt)
endfunction()

# eyelid_apart(FILE...) compiles each alone, so that its macros and huge headers reach no other.
function(eyelid_apart)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# eyelid_kernels(FILE...) has Highway compile each once for every instruction set. The one-lane
# fallback cannot split a lane into bytes, so the emulated 128-bit one stands in for it. Vectors of
# unknown size cannot be held in arrays, and NEON serves wherever they would.
function(eyelid_kernels)
  eyelid_apart(${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_DEFINITIONS
    "HWY_BROKEN_EMU128=0;HWY_COMPILE_ALL_ATTAINABLE;HWY_DISABLED_TARGETS=HWY_ALL_SVE")
endfunction()

# eyelid_test(SOURCES ... [LIBRARIES ...]) defines NAME_test, for the folder's library.
function(eyelid_test)
  if(EYELID_CAMERA_ONLY OR NOT EYELID_TESTS)
    return()
  endif()
  eyelid_folder_name()
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_test EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE
    eyelid_${name} ${arg_LIBRARIES} fmt::fmt GTest::gmock GTest::gtest_main rapidcheck)
  target_compile_options(${name}_test PRIVATE -Og) # Their time goes on the library.
  add_dependencies(tests ${name}_test)
  add_test(NAME ${name} COMMAND ${name}_test --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()
