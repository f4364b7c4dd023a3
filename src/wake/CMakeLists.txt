eyelid_library(wake
  SOURCES curve_report.cc dispatch.cc frigate.cc frigate_counts.cc power.cc receivers.cc sentinel.cc
          standard_input.cc triggers.cc wake_options.cc
  PUBLIC eyelid_wire
  PRIVATE nlohmann_json::nlohmann_json)
eyelid_test(wake
  SOURCES sentinel_test.cc)
