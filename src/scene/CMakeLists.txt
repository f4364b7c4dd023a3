eyelid_library(scene
  SOURCES demo.cc lamp_film.cc plain_scene.cc scene.cc simulated_teacher.cc
  PUBLIC eyelid_core
  PRIVATE eyelid_light nlohmann_json::nlohmann_json opencv_imgproc)
