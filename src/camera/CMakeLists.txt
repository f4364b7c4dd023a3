eyelid_library(camera
  SOURCES asking.cc camera.cc camera_options.cc
  PUBLIC eyelid_gate eyelid_link eyelid_media eyelid_track)
