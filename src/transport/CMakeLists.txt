eyelid_library(
  SOURCES bus.cc local_broker.cc mqtt.cc
  PUBLIC eyelid_base
  PRIVATE PkgConfig::Mosquitto)
eyelid_test(
  SOURCES mqtt_test.cc
  LIBRARIES ${CMAKE_DL_LIBS})
