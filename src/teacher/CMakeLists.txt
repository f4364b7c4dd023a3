eyelid_library(teacher
  SOURCES colour_teacher.cc detr_model.cc detr_teacher.cc digest.cc download.cc load_teacher.cc
          recorded_teacher.cc recording.cc safetensors.cc
  PUBLIC eyelid_core
  PRIVATE CURL::libcurl nlohmann_json::nlohmann_json opencv_imgproc OpenSSL::Crypto torch)
eyelid_apart(detr_model.cc)
eyelid_test(teacher
  SOURCES detr_teacher_test.cc recorded_teacher_test.cc)
