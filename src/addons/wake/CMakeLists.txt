eyelid_library(
  SOURCES frigate.cc frigate_counts.cc power.cc receiver_message.cc receivers.cc standard_input.cc
          tag_report.cc triggers.cc wake_controller.cc wake_options.cc
  PUBLIC eyelid_addons_radio eyelid_pipeline_camera eyelid_transport
  PRIVATE nlohmann_json::nlohmann_json)
eyelid_test(
  SOURCES wake_controller_test.cc)
