eyelid_library(camera
  SOURCES asking.cc auditor.cc baselines.cc blob_tracker.cc camera.cc camera_options.cc escort.cc
          eye.cc lookout.cc picture_asking.cc sight.cc speck_tracker.cc stopgap.cc witness.cc
  PUBLIC eyelid_events eyelid_gate eyelid_link eyelid_media eyelid_track)
eyelid_test(camera
  SOURCES asking_test.cc auditor_test.cc baselines_test.cc blob_tracker_test.cc camera_test.cc
          speck_tracker_test.cc stopgap_test.cc witness_test.cc
  LIBRARIES eyelid_scene)
