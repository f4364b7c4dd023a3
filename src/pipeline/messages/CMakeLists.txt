eyelid_library(
  SOURCES local_link.cc
  PUBLIC eyelid_vision_gate)
