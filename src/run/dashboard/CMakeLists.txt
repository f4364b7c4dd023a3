eyelid_library(
  SOURCES access.cc api.cc hub_json.cc metrics.cc server.cc zones_json.cc
  PUBLIC eyelid_run_live_hub
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto prometheus-cpp::core)
