eyelid_library(
  SOURCES auditor.cc background_model.cc blob_tracker.cc camera.cc camera_options.cc gate_runner.cc
          inter_frame_tracker.cc offline_scheduler.cc picture_scheduler.cc preprocessor.cc
          presence.cc small_blob_tracker.cc video_scheduler.cc
  PUBLIC eyelid_pipeline_events eyelid_video_media eyelid_vision_track)
eyelid_test(
  SOURCES auditor_test.cc blob_tracker_test.cc camera_test.cc offline_scheduler_test.cc
          presence_test.cc small_blob_tracker_test.cc video_scheduler_test.cc
  LIBRARIES eyelid_testing)
