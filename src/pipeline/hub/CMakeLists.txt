eyelid_library(
  SOURCES analyser.cc crop_detection.cc detector.cc local_hub.cc
  PUBLIC eyelid_pipeline_learn eyelid_vision_detect eyelid_vision_track)
eyelid_test(
  SOURCES local_hub_test.cc
  LIBRARIES eyelid_pipeline_camera eyelid_testing)
