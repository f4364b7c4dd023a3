eyelid_library(eval
  SOURCES scoring.cc
  PUBLIC eyelid_events)
set_target_properties(eyelid_eval PROPERTIES EXCLUDE_FROM_ALL ON)
