eyelid_library(
  SOURCES demo.cc lamp_video.cc scene.cc
  PUBLIC eyelid_video_media eyelid_vision_types
  PRIVATE eyelid_addons_lamps nlohmann_json::nlohmann_json opencv_imgproc)
