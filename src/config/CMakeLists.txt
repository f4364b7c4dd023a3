eyelid_library(config
  SOURCES config.cc
  PUBLIC eyelid_live
  PRIVATE tomlplusplus::tomlplusplus)
eyelid_apart(config.cc)
eyelid_test(config
  SOURCES config_test.cc)
