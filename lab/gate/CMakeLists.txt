eyelid_library(
  SOURCES baselines.cc experiment.cc gate_study.cc network_experiments.cc paper_study.cc
          phase_experiments.cc photo_set.cc plot.cc published_method.cc scoring.cc study.cc trial.cc
  PUBLIC eyelid_run_scan
  PRIVATE nlohmann_json::nlohmann_json)
eyelid_test(
  SOURCES baselines_test.cc scoring_test.cc)
