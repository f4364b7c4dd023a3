eyelid_library(
  SOURCES correlation.cc detect_and_track.cc drift_detector.cc patch_tracker.cc tracker.cc
          trajectory_linking.cc
  PUBLIC eyelid_vision_types
  PRIVATE eyelid_vision_gate)
eyelid_test(
  SOURCES detect_and_track_test.cc tracker_test.cc)
