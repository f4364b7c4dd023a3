add_custom_target(benchmarks)

function(eyelid_benchmark name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cc)
  target_link_libraries(bench_${name} PRIVATE ${ARGN} fmt::fmt)
  add_dependencies(benchmarks bench_${name})
endfunction()

eyelid_benchmark(archive eyelid_video_media)
eyelid_benchmark(audits eyelid_lab_gate eyelid_testing)
eyelid_benchmark(gate eyelid_lab_gate eyelid_testing)
eyelid_benchmark(golden eyelid_run_live_hub eyelid_testing nlohmann_json::nlohmann_json)
eyelid_benchmark(int8 eyelid_lab_gate eyelid_pipeline_learn)
eyelid_benchmark(kernels eyelid_vision_gate benchmark::benchmark hwy::hwy)
eyelid_benchmark(live eyelid_lab_gate eyelid_run_live_hub eyelid_testing)
target_sources(bench_live PRIVATE live/day.cc live/remote.cc live/setup.cc live/watch.cc)
eyelid_benchmark(scenes eyelid_lab_gate eyelid_run_live_hub eyelid_testing)
eyelid_benchmark(speed eyelid_lab_gate nlohmann_json::nlohmann_json ONNX::onnx_proto
  protobuf::libprotobuf opencv_imgproc ${ONNX_RUNTIME})
target_sources(bench_speed PRIVATE
  speed/footage.cc speed/gate_pass.cc speed/quiet_frame.cc speed/scans.cc speed/skimming.cc
  speed/teacher_call.cc)
target_include_directories(bench_speed SYSTEM PRIVATE ${ONNX_RUNTIME_HEADERS})
eyelid_benchmark(stills eyelid_lab_gate)
eyelid_benchmark(teacher eyelid_lab_gate)
eyelid_benchmark(track eyelid_lab_tracking)
eyelid_benchmark(truth eyelid_lab_tracking nlohmann_json::nlohmann_json)
eyelid_benchmark(wake eyelid_lab_wake)
