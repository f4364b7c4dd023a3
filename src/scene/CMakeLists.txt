eyelid_library(scene
  SOURCES demo.cc scene.cc simulated_teacher.cc
  PUBLIC eyelid_core
  PRIVATE eyelid_media opencv_imgproc)
