eyelid_library(
  SOURCES csv_table.cc gaussian_process.cc policies.cc published.cc radio_log.cc radio_site.cc
          wake_score.cc wake_study.cc world.cc
  PUBLIC eyelid_addons_radio eyelid_lab_gate
  PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json)
target_include_directories(eyelid_lab_wake SYSTEM PRIVATE ${BOOST_HEADERS})
eyelid_test(
  SOURCES wakelab_test.cc)
