eyelid_library(teacher
  SOURCES colour_teacher.cc deepstack.cc detr_model.cc detr_slots.cc detr_teacher.cc digest.cc download.cc
          inference_messages.cc inference_runner.cc layouts.cc load_teacher.cc model_hub.cc model_teacher.cc
          names.cc onnx_digest.cc onnx_runner.cc recorded_teacher.cc recording.cc resizing.cc safetensors.cc
          server.cc tensor.cc
  PUBLIC eyelid_core
  PRIVATE eyelid_media CURL::libcurl nlohmann_json::nlohmann_json opencv_imgproc OpenSSL::Crypto torch
          ONNX::onnx_proto protobuf::libprotobuf ${ONNX_RUNTIME})
target_include_directories(eyelid_teacher SYSTEM PRIVATE ${ONNX_RUNTIME_HEADERS})
eyelid_apart(detr_model.cc)
eyelid_test(teacher
  SOURCES detr_teacher_test.cc names_test.cc recorded_teacher_test.cc)
