eyelid_library(track
  SOURCES resemblance.cc tracker.cc
  PUBLIC eyelid_core)
eyelid_test(track
  SOURCES tracker_test.cc)
