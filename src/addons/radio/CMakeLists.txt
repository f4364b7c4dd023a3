eyelid_library(
  SOURCES presence_model.cc reading.cc rssi_filter.cc tag_learner.cc wake_decider.cc wake_state.cc
  PUBLIC eyelid_base
  PRIVATE nlohmann_json::nlohmann_json opencv_core)
eyelid_test(
  SOURCES wake_decider_test.cc)
