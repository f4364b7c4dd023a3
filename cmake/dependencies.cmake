# Threads must come before Torch, or the second configure changes flags and rebuilds everything.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc)
find_package(ZLIB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(Exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavdevice libavformat libavcodec libavutil libswscale)
pkg_check_modules(Mosquitto REQUIRED IMPORTED_TARGET libmosquitto)
if(EYELID_CAMERA_ONLY)
  return()
endif()

find_path(BOOST_HEADERS boost/token_functions.hpp REQUIRED)
find_package(cereal REQUIRED)
find_package(CURL REQUIRED)
find_package(Eigen3 REQUIRED)
find_package(ONNX REQUIRED)
# Its own CMake target names the wrong folder of headers.
find_library(ONNX_RUNTIME onnxruntime REQUIRED)
find_path(ONNX_RUNTIME_HEADERS onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS tracking ximgproc)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(tomlplusplus REQUIRED)

if(EYELID_TESTS)
  find_package(benchmark REQUIRED)
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  find_package(Torch REQUIRED) # Only to check our gradients against its autograd.
endif()
