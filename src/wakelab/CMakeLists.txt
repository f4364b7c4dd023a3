eyelid_library(wakelab
  SOURCES gaussian_process.cc policies.cc published.cc radio_log.cc radio_site.cc sheet.cc wake_score.cc
          wake_study.cc world.cc
  PUBLIC eyelid_eval eyelid_radio
  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json)
target_include_directories(eyelid_wakelab SYSTEM PRIVATE ${BOOST_HEADERS})
eyelid_test(wakelab
  SOURCES wakelab_test.cc)
