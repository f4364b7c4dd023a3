#include "scan/inputs.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <ranges>
#include <regex>
#include <set>

#include "core/text.h"
#include "media/capture.h"
#include "report/output_folder.h"

namespace eyelid {
namespace {

namespace fs = std::filesystem;

constexpr std::array kMediaExtensions = {
    ".264",   ".265",  ".3gp",  ".asf",  ".avi",  ".avif", ".bmp",  ".dav",  ".flv",
    ".gif",   ".h264", ".h265", ".heic", ".hevc", ".jpeg", ".jpg",  ".m2ts", ".m4v",
    ".mjpeg", ".mjpg", ".mkv",  ".mov",  ".mp4",  ".mpeg", ".mpg",  ".mts",  ".ogv",
    ".png",   ".ppm",  ".tif",  ".tiff", ".ts",   ".webm", ".webp", ".wmv"};
constexpr std::array kSystemFiles = {"thumbs.db", "desktop.ini", "@eadir", "$recycle.bin",
                                     "system volume information"};

bool IsClutter(const fs::path& path) {
  const std::string name = LowerCase(path.filename().string());
  return name.starts_with('.') || std::ranges::find(kSystemFiles, name) != kSystemFiles.end();
}

bool IsNamedLikeMedia(const fs::path& path) {
  return std::ranges::find(kMediaExtensions, LowerCase(path.extension().string())) !=
         kMediaExtensions.end();
}

fs::path CommonFolder(const fs::path& a, const fs::path& b) {
  fs::path common;
  const auto end = std::ranges::mismatch(a, b).in1;
  for (auto part = a.begin(); part != end; ++part) common /= *part;
  return common;
}

// A camera starts a new folder on its card every so many pictures, and a recorder every day.
fs::path CameraFolder(fs::path folder) {
  static const std::regex kOwnFolder(
      "dcim|[1-9][0-9]{2}[a-z_][a-z0-9_]{4}|(19|20)[0-9]{2}[-_.]?[01][0-9][-_.]?[0-3][0-9]");
  while (std::regex_match(LowerCase(folder.filename().string()), kOwnFolder))
    folder = folder.parent_path();
  return folder;
}

// Recorders export every camera into one folder, with the channel in each name.
std::string GuessCamera(const fs::path& root, const fs::path& name) {
  static const std::regex kChannel(
      "(?:^|[^a-z])((?:ch|channel|cam|camera)[ _-]?[0-9]{1,3})(?![0-9])");
  std::string camera = CameraFolder(name.parent_path()).string();
  if (camera.empty()) camera = CameraFolder(root).filename().string();
  const std::string stem = LowerCase(name.stem().string());
  if (std::smatch match; std::regex_search(stem, match, kChannel)) camera += " " + match.str(1);
  return camera.empty() ? "camera" : camera;
}

// Pictures from several devices may have been poured into one folder.
void TellDevicesApart(std::vector<Input>& files, const std::vector<std::string>& devices) {
  std::map<std::string, std::set<std::string>> devices_by_camera;
  for (size_t i = 0; i < files.size(); ++i) {
    if (!devices[i].empty()) devices_by_camera[files[i].camera].insert(devices[i]);
  }
  for (size_t i = 0; i < files.size(); ++i) {
    if (files[i].naming == Naming::kByFolder && !devices[i].empty() &&
        devices_by_camera[files[i].camera].size() > 1) {
      files[i].camera += " (" + devices[i] + ")";
    }
  }
}

// A file with no clock stays behind the one whose name comes before its own.
void SortByCapture(std::vector<Input>& files) {
  std::ranges::sort(files, [](const Input& a, const Input& b) {
    if (a.camera != b.camera) return a.camera < b.camera;
    return strverscmp(a.name.c_str(), b.name.c_str()) < 0;  // clip2 comes before clip10.
  });
  std::multimap<std::pair<std::string, Time>, Input> by_time;
  std::pair<std::string, Time> place;
  for (Input& input : files) {
    if (input.camera != place.first) place = {input.camera, Time::min()};
    if (input.taken) place.second = input.taken->reading.time_since_epoch();
    by_time.emplace(place, std::move(input));
  }
  std::ranges::move(std::views::values(by_time), files.begin());
}

class Walker {
 public:
  explicit Walker(Inputs& inputs) : inputs_(&inputs) {}

  void Visit(const fs::path& path, bool named) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    const bool folder = fs::is_directory(status);
    if (!named && !folder && !IsNamedLikeMedia(path)) {
      ++inputs_->ignored;
      return;
    }
    // Links can lead to one place twice, or round in a circle.
    if (!error && !visited_.insert(fs::canonical(path, error)).second) return;
    if (!error && folder) {
      for (fs::path& result : OutputFolder::FilesIn(path)) results_.insert(std::move(result));
      Descend(path, error);
      if (!error) return;
    }
    Input& input = inputs_->files.emplace_back(Input{.path = path});
    if (!error && fs::is_regular_file(status)) {
      input.bytes = fs::file_size(path, error);
    } else {
      input.failure = error ? error.message() : "it is not an ordinary file";
    }
  }

 private:
  void Descend(const fs::path& folder, std::error_code& error) {
    std::set<fs::path> entries;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      if (!IsClutter(entry->path()) && !results_.contains(entry->path()))
        entries.insert(entry->path());
    }
    for (const fs::path& entry : entries) Visit(entry, false);
  }

  Inputs* inputs_;
  std::set<fs::path> visited_;
  std::set<fs::path> results_;  // Of other scans, which may lie among the footage.
};

}  // namespace

Inputs FindInputs(const std::vector<fs::path>& paths,
                  const std::function<std::string(const fs::path&)>& name_of) {
  Inputs inputs;
  Walker walker(inputs);
  for (const fs::path& given : paths) {
    // The folders are resolved, since ".." after a link is not the folder before it. A file keeps
    // the name that it was given by.
    std::error_code error;
    const fs::path absolute = fs::current_path() / given;
    const bool is_folder = fs::is_directory(absolute, error) && !given.empty();
    const fs::path unresolved = is_folder ? absolute : absolute.parent_path();
    fs::path folder = fs::canonical(unresolved, error);
    if (error) folder = unresolved.lexically_normal();
    inputs.root = inputs.root.empty() ? folder : CommonFolder(inputs.root, folder);
    walker.Visit(is_folder ? folder : folder / absolute.filename(), true);
  }
  std::vector<std::string> devices;
  std::set<std::string> named;
  for (Input& input : inputs.files) {
    const fs::path name = input.path.lexically_relative(inputs.root);
    input.name = name.string();
    input.camera = name_of ? name_of(input.path) : "";
    if (!input.camera.empty()) {
      input.naming = Naming::kByUser;
      named.insert(input.camera);
    } else if (inputs.files.size() == 1) {
      input.naming = Naming::kByFile;
      input.camera = name.stem().string();
    } else {
      input.camera = GuessCamera(inputs.root, name);
    }
    const Capture capture = input.failure.empty() ? ReadCapture(input.path) : Capture();
    input.taken = capture.time;
    devices.push_back(capture.device);
  }
  TellDevicesApart(inputs.files, devices);
  // A guess must not pass for a camera that the user has named.
  for (Input& input : inputs.files) {
    if (input.naming != Naming::kByUser && named.contains(input.camera))
      input.camera += " (unnamed)";
  }
  SortByCapture(inputs.files);
  return inputs;
}

}  // namespace eyelid
