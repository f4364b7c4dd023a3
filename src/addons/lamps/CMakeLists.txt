eyelid_library(
  SOURCES brightness_map.cc lamp_detector.cc lamp_reader.cc lamp_text.cc lamp_track.cc
          message_assembler.cc outline_tracker.cc packet.cc slicer.cc stripes.cc
  PUBLIC eyelid_video_media eyelid_vision_track
  PRIVATE nlohmann_json::nlohmann_json opencv_imgproc)
eyelid_test(
  SOURCES lamp_reader_test.cc packet_test.cc
  LIBRARIES eyelid_testing)
