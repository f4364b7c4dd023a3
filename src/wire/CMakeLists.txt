eyelid_library(wire
  SOURCES bus.cc codec.cc envelope.cc local_broker.cc mqtt.cc packing.cc
  PUBLIC eyelid_camera eyelid_radio
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::Mosquitto ZLIB::ZLIB)
eyelid_test(wire
  SOURCES codec_test.cc mqtt_test.cc
  LIBRARIES ${CMAKE_DL_LIBS})
