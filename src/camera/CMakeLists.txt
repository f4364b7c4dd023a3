eyelid_library(camera
  SOURCES asking.cc camera.cc camera_options.cc
  PUBLIC eyelid_gate eyelid_link eyelid_media eyelid_track)
eyelid_test(camera
  SOURCES asking_test.cc camera_test.cc
  LIBRARIES eyelid_scene)
