eyelid_library(light
  SOURCES discovery.cc dossier.cc glow_map.cc inbox.cc lamp_follower.cc lamp_reader.cc lamp_text.cc
          packet.cc slicer.cc stripes.cc
  PUBLIC eyelid_media eyelid_track
  PRIVATE nlohmann_json::nlohmann_json opencv_imgproc)
eyelid_test(light
  SOURCES lamp_reader_test.cc packet_test.cc
  LIBRARIES eyelid_scene)
