eyelid_library(
  SOURCES lamp_job.cc lamp_results.cc proposals.cc
  PUBLIC eyelid_run_live_camera eyelid_run_scan
  PRIVATE nlohmann_json::nlohmann_json opencv_ximgproc)
