eyelid_library(eval
  SOURCES experiment.cc gate_study.cc network_experiments.cc paper_study.cc phase_experiments.cc
          photo_set.cc plot.cc scoring.cc study.cc trial.cc
  PUBLIC eyelid_events eyelid_scan
  PRIVATE nlohmann_json::nlohmann_json)
eyelid_test(eval
  SOURCES scoring_test.cc)
