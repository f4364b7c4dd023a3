eyelid_library(
  SOURCES class_names.cc colour_teacher.cc deepstack.cc detr_graph.cc detr_queries.cc
          detr_teacher.cc download.cc inference_messages.cc inference_runner.cc layouts.cc
          load_teacher.cc model_hub.cc model_teacher.cc normalisation.cc onnx_digest.cc
          onnx_graph.cc onnx_runner.cc recorded_teacher.cc recording.cc resizing.cc safetensors.cc
          server.cc sha256.cc tensor.cc
  PUBLIC eyelid_vision_types
  PRIVATE eyelid_video_media CURL::libcurl nlohmann_json::nlohmann_json opencv_imgproc
          OpenSSL::Crypto ONNX::onnx_proto protobuf::libprotobuf ${ONNX_RUNTIME})
target_include_directories(eyelid_vision_detect SYSTEM PRIVATE ${ONNX_RUNTIME_HEADERS})
eyelid_test(
  SOURCES class_names_test.cc detr_teacher_test.cc recorded_teacher_test.cc)
