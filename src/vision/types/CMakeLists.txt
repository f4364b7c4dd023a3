eyelid_library(
  SOURCES labels.cc thumbnail.cc trajectory.cc zones.cc
  PUBLIC eyelid_base)
eyelid_test(
  SOURCES labels_test.cc zones_test.cc)
