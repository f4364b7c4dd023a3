foreach(folder gate wake tracking)
  add_subdirectory(${folder})
endforeach()

add_executable(eyelid-lab main.cc)
target_link_libraries(eyelid-lab PRIVATE eyelid_command_line eyelid_lab_tracking)
install(TARGETS eyelid-lab)
