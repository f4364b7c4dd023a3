# The page's files are compiled in, so that the program needs nothing beside it.
foreach(name report.html report.css dashboard/dom.js dashboard/paths.js report.js)
  set(source ${PROJECT_SOURCE_DIR}/web/${name})
  get_filename_component(extension ${name} EXT)
  file(READ ${source} content)
  string(APPEND report${extension} "${content}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
endforeach()
# A page opened from disk can import nothing, so its modules become one.
string(REGEX REPLACE "\nimport [^\n]*" "" report.js "${report.js}")
configure_file(web_files.cc.in web_files.cc @ONLY)

eyelid_library(
  SOURCES events_csv.cc megadetector.cc misses.cc output_folder.cc page.cc results_json.cc
          snapshot.cc summary_text.cc trust_text.cc ${CMAKE_CURRENT_BINARY_DIR}/web_files.cc
  PUBLIC eyelid_storage_scans
  PRIVATE eyelid_video_media nlohmann_json::nlohmann_json opencv_imgproc)
eyelid_test(
  SOURCES output_folder_test.cc summary_text_test.cc)
