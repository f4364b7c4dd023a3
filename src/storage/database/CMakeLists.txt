eyelid_library(
  SOURCES database.cc salvage.cc
  PUBLIC eyelid_base SQLiteCpp)
eyelid_test(
  SOURCES database_test.cc)
