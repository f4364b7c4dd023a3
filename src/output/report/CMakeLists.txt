# The web app's files are compiled in, so that the program needs nothing beside it.
set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB_RECURSE names RELATIVE ${web} ${web}/*.html ${web}/*.css ${web}/*.js ${web}/*.svg)
foreach(name ${names})
  file(READ ${web}/${name} content)
  string(APPEND entries "{\"/${name}\", R\"eyelid(${content})eyelid\"},\n")
  # Depending on the folder finds new files. A glob that is checked at each build would make every
  # ./run say that it compiles.
  get_filename_component(folder ${web}/${name} DIRECTORY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${web}/${name} ${folder})
endforeach()
configure_file(web_files.cc.in web_files.cc @ONLY)
eyelid_apart(${CMAKE_CURRENT_BINARY_DIR}/web_files.cc)

eyelid_library(
  SOURCES events_csv.cc label_groups.cc megadetector.cc misses.cc output_folder.cc page.cc
          results_json.cc snapshot.cc summary_text.cc trust_text.cc web_bundle.cc
          ${CMAKE_CURRENT_BINARY_DIR}/web_files.cc
  PUBLIC eyelid_storage_events
  PRIVATE eyelid_video_media nlohmann_json::nlohmann_json opencv_imgproc)
eyelid_test(
  SOURCES output_folder_test.cc summary_text_test.cc)
