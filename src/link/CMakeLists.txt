eyelid_library(link
  SOURCES local_link.cc
  PUBLIC eyelid_core eyelid_gate)
