eyelid_library(lamps
  SOURCES lamp_job.cc lamp_results.cc proposals.cc
  PUBLIC eyelid_scan eyelid_sensor
  PRIVATE nlohmann_json::nlohmann_json opencv_ximgproc)
