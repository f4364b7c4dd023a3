eyelid_library(radio
  SOURCES curve.cc pupil.cc reading.cc signal.cc wake_memory.cc waker.cc
  PUBLIC eyelid_core
  PRIVATE nlohmann_json::nlohmann_json opencv_core)
eyelid_test(radio
  SOURCES waker_test.cc)
