eyelid_library(scene
  SOURCES demo.cc scene.cc
  PUBLIC eyelid_core
  PRIVATE eyelid_media opencv_imgproc)
