eyelid_library(hub
  SOURCES hub.cc
  PUBLIC eyelid_events eyelid_link eyelid_teacher
  PRIVATE eyelid_learn)
eyelid_test(hub
  SOURCES hub_test.cc
  LIBRARIES eyelid_camera eyelid_scene)
