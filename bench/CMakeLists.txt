add_custom_target(benchmarks)

function(eyelid_benchmark name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cc)
  target_link_libraries(bench_${name} PRIVATE ${ARGN} fmt::fmt)
  add_dependencies(benchmarks bench_${name})
endfunction()

eyelid_benchmark(gate eyelid_eval eyelid_scene)
eyelid_benchmark(int8 eyelid_eval eyelid_learn)
eyelid_benchmark(kernels eyelid_gate benchmark::benchmark hwy::hwy)
eyelid_benchmark(scenes eyelid_eval eyelid_scene)
eyelid_benchmark(teacher eyelid_eval)
