eyelid_library(
  SOURCES config.cc
  PUBLIC eyelid_run_live_hub
  PRIVATE tomlplusplus::tomlplusplus)
eyelid_apart(config.cc)
eyelid_test(
  SOURCES config_test.cc)
