add_library(eyelid_commands STATIC shared_options.cc terminal.cc)
target_compile_definitions(eyelid_commands PRIVATE EYELID_VERSION="${PROJECT_VERSION}")
target_link_libraries(eyelid_commands PUBLIC eyelid_sensor CLI11::CLI11 fmt::fmt)

add_executable(eyelid-camera eyelid_camera.cc)
target_link_libraries(eyelid-camera PRIVATE eyelid_commands)
if(EYELID_CAMERA_ONLY)
  return()
endif()

add_executable(eyelid console.cc eyelid.cc light.cc serve.cc)
target_link_libraries(eyelid PRIVATE eyelid_commands eyelid_config eyelid_dashboard eyelid_tracklab)
