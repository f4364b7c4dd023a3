eyelid_library(eval
  SOURCES scoring.cc trial.cc
  PUBLIC eyelid_events eyelid_scan)
set_target_properties(eyelid_eval PROPERTIES EXCLUDE_FROM_ALL ON)
eyelid_test(eval
  SOURCES scoring_test.cc)
