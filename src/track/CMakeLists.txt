eyelid_library(track
  SOURCES edge_alarm.cc lead.cc patch_follower.cc pursuit.cc resemblance.cc tracker.cc
  PUBLIC eyelid_core
  PRIVATE eyelid_gate)
eyelid_test(track
  SOURCES pursuit_test.cc tracker_test.cc)
