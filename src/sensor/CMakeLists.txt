eyelid_library(sensor
  SOURCES courier.cc lamp_herald.cc recorder.cc sensor.cc sensor_options.cc shelf.cc sleeper.cc spool.cc
          spool_folders.cc
  PUBLIC eyelid_light eyelid_wake)
eyelid_test(sensor
  SOURCES spool_test.cc)
