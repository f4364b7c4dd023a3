eyelid_library(
  SOURCES disk_queue.cc lamp_publisher.cc live_camera.cc live_camera_options.cc segment_recorder.cc
          sleep_manager.cc spool.cc spool_folders.cc uplink.cc
  PUBLIC eyelid_addons_lamps eyelid_addons_wake eyelid_run_protocol)
eyelid_test(
  SOURCES spool_test.cc)
