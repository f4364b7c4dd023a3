function(eyelid_benchmark name)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cc)
  target_link_libraries(${name} PRIVATE ${ARGN} fmt::fmt)
endfunction()

eyelid_benchmark(gate_table eyelid_eval eyelid_scan eyelid_scene)
