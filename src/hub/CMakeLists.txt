eyelid_library(hub
  SOURCES hub.cc
  PUBLIC eyelid_events eyelid_link eyelid_teacher
  PRIVATE eyelid_learn)
