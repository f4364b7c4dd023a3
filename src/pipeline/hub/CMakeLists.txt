eyelid_library(
  SOURCES crop_detection.cc hub.cc
  PUBLIC eyelid_pipeline_learn eyelid_vision_detect)
eyelid_test(
  SOURCES hub_test.cc
  LIBRARIES eyelid_pipeline_camera eyelid_testing)
