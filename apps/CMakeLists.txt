add_executable(eyelid console.cc eyelid.cc)
target_compile_definitions(eyelid PRIVATE EYELID_VERSION="${PROJECT_VERSION}")
target_link_libraries(eyelid PRIVATE eyelid_eval eyelid_scene CLI11::CLI11 fmt::fmt)
