add_library(eyelid_shared_options STATIC completion.cc shared_options.cc terminal.cc)
target_compile_definitions(eyelid_shared_options PRIVATE EYELID_VERSION="${PROJECT_VERSION}")
target_link_libraries(eyelid_shared_options PUBLIC eyelid_run_live_camera CLI11::CLI11 fmt::fmt)

# eyelid_install(PROGRAM) installs it, with its completion for each shell.
function(eyelid_install program)
  install(TARGETS ${program})
  set(shells bash fish zsh)
  set(places bash-completion/completions/${program} fish/vendor_completions.d/${program}.fish
             zsh/site-functions/_${program})
  foreach(shell place IN ZIP_LISTS shells places)
    set(script ${CMAKE_CURRENT_BINARY_DIR}/${program}.${shell})
    install(CODE "execute_process(COMMAND [[$<TARGET_FILE:${program}>]] --completion ${shell}
                                  OUTPUT_FILE [[${script}]] COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${script} DESTINATION share RENAME ${place})
  endforeach()
endfunction()

add_executable(eyelid-camera eyelid_camera.cc)
target_link_libraries(eyelid-camera PRIVATE eyelid_shared_options)
eyelid_install(eyelid-camera)
if(EYELID_CAMERA_ONLY)
  return()
endif()

add_library(eyelid_command_line STATIC arguments.cc command_line.cc console.cc light.cc serve.cc)
target_link_libraries(eyelid_command_line PUBLIC
  eyelid_run_config eyelid_run_dashboard eyelid_run_demo eyelid_run_lamp_job eyelid_shared_options)

add_executable(eyelid eyelid.cc)
target_link_libraries(eyelid PRIVATE eyelid_command_line)
eyelid_install(eyelid)
