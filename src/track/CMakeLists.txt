eyelid_library(track
  SOURCES resemblance.cc tracker.cc
  PUBLIC eyelid_core)
