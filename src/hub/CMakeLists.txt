eyelid_library(hub
  SOURCES close_look.cc hub.cc
  PUBLIC eyelid_events eyelid_learn eyelid_link eyelid_teacher)
eyelid_test(hub
  SOURCES hub_test.cc
  LIBRARIES eyelid_camera eyelid_scene)
