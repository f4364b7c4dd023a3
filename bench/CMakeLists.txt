add_custom_target(benchmarks)

function(eyelid_benchmark name)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${name}.cc)
  target_link_libraries(bench_${name} PRIVATE ${ARGN} fmt::fmt)
  add_dependencies(benchmarks bench_${name})
endfunction()

eyelid_benchmark(archive eyelid_media)
eyelid_benchmark(audits eyelid_eval eyelid_scene)
eyelid_benchmark(gate eyelid_eval eyelid_scene)
eyelid_benchmark(golden eyelid_live eyelid_scene nlohmann_json::nlohmann_json)
eyelid_benchmark(int8 eyelid_eval eyelid_learn)
eyelid_benchmark(kernels eyelid_gate benchmark::benchmark hwy::hwy)
eyelid_benchmark(live eyelid_eval eyelid_live eyelid_scene)
target_sources(bench_live PRIVATE live/day.cc live/remote.cc live/rig.cc live/watch.cc)
eyelid_benchmark(scenes eyelid_eval eyelid_live eyelid_scene)
eyelid_benchmark(speed eyelid_eval nlohmann_json::nlohmann_json ONNX::onnx_proto
  protobuf::libprotobuf opencv_imgproc ${ONNX_RUNTIME})
target_sources(bench_speed PRIVATE
  speed/footage.cc speed/gate_pass.cc speed/quiet_frame.cc speed/scans.cc speed/skimming.cc
  speed/teacher_call.cc)
target_include_directories(bench_speed SYSTEM PRIVATE ${ONNX_RUNTIME_HEADERS})
eyelid_benchmark(stills eyelid_eval)
eyelid_benchmark(teacher eyelid_eval)
eyelid_benchmark(track eyelid_tracklab)
eyelid_benchmark(truth eyelid_tracklab nlohmann_json::nlohmann_json)
eyelid_benchmark(wake eyelid_wakelab)
