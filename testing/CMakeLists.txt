eyelid_library(
  SOURCES plain_scene.cc simulated_teacher.cc
  PUBLIC eyelid_run_demo)
