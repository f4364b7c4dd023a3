# The page's files are compiled in, so that the program needs nothing beside it.
set(web ${PROJECT_SOURCE_DIR}/web/dashboard)
file(GLOB names RELATIVE ${web} ${web}/*.html ${web}/*.css ${web}/*.js ${web}/*.svg)
# On the folder itself: a glob that is checked at each build would make every ./run say that it compiles.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web})
foreach(name ${names})
  file(READ ${web}/${name} content)
  string(APPEND entries "{\"/${name}\", R\"eyelid(${content})eyelid\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web}/${name})
endforeach()
configure_file(page_files.cc.in page_files.cc @ONLY)

eyelid_library(
  SOURCES access.cc api.cc hub_json.cc metrics.cc server.cc
          ${CMAKE_CURRENT_BINARY_DIR}/page_files.cc
  PUBLIC eyelid_run_live_hub
  PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto prometheus-cpp::core)
