#include "run/scan/inputs.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "base/files.h"
#include "base/secrets.h"
#include "base/text.h"
#include "output/report/output_folder.h"
#include "output/results/picture_sorter.h"
#include "run/scan/camera_grouper.h"
#include "video/media/capture_info.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

constexpr std::array kSystemFiles = {"thumbs.db", "desktop.ini", "@eadir", "$recycle.bin",
                                     "system volume information"};

bool IsClutter(const std::string& name) {
  return name.starts_with('.') || std::ranges::count(kSystemFiles, LowerCase(name)) > 0;
}

bool IsFootage(const fs::path& path, const fs::file_status& status) {
  if (video::IsNamedLikeAVideo(path) || video::IsNamedLikeAPicture(path)) return true;
  return fs::is_regular_file(status) && !video::IsNamedLikeASidecar(path) &&
         video::HoldsFootage(path);
}

// Walks folders, and lists each file under its full path.
class Walker {
 public:
  explicit Walker(Inputs& inputs) : inputs_(&inputs) {}

  void Visit(const fs::path& path, bool named) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    const bool folder = fs::is_directory(status);
    // A path with no extension whose status cannot be read may be a folder on an unmounted disk, so
    // it is reported as a failure instead of being ignored.
    if (!named && !folder && !IsFootage(path, status) && (!error || path.has_extension())) {
      ++inputs_->ignored;
      return;
    }
    // Links can lead to one place twice, or round in a circle.
    if (!error && !visited_.insert(fs::canonical(path, error)).second) return;
    if (!error && folder) {
      if (!named && fs::exists(path / output::PictureSorter::kMarker, error)) return;
      for (const std::string& result : output::OutputFolder::FilesIn(path))
        results_.insert(path / result);
      Descend(path, error);
      if (!error) return;
    }
    Input& input = inputs_->files.emplace_back(Input{.name = path});
    if (!error && fs::is_regular_file(status)) {
      input.bytes = storage::StampOf(path).bytes;
    } else {
      input.failure = error ? error.message() : "it is not an ordinary file";
    }
  }

  // Links are followed last, so that a file is listed under its own path where possible.
  void FollowLinks() {
    while (!links_.empty()) {
      for (const std::string& link : std::exchange(links_, {})) Visit(link, false);
    }
  }

 private:
  void Descend(const fs::path& folder, std::error_code& error) {
    std::set<std::string> names;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      std::error_code gone;
      if (IsClutter(entry->path().filename()) || results_.contains(entry->path())) continue;
      if (entry->is_symlink(gone)) {
        links_.insert(entry->path());
      } else {
        names.insert(entry->path().filename());
      }
    }
    for (const std::string& name : names) Visit(folder / name, false);
  }

  Inputs* inputs_;
  std::set<std::string> visited_;
  std::set<std::string> links_;
  std::set<std::string> results_;  // Other scans' output files, which may lie among the footage.
};

void Walk(const std::vector<fs::path>& paths, Inputs& inputs) {
  Walker walker(inputs);
  for (fs::path given : paths) {
    std::error_code error;
    // A missing path may be a URL with a password, and its name goes into the scan store.
    if (!fs::exists(given, error)) given = MaskSecrets(given);
    // The folders are resolved, since ".." after a link is not the folder before it. A file keeps
    // the name that it was given by.
    const fs::path absolute = fs::current_path() / given;
    const bool is_folder = fs::is_directory(absolute, error) && !given.empty();
    const fs::path unresolved = is_folder ? absolute : absolute.parent_path();
    fs::path folder = fs::canonical(unresolved, error);
    if (error) folder = unresolved.lexically_normal();
    inputs.root = inputs.root.empty() ? folder : CommonFolder(inputs.root, folder);
    walker.Visit(inputs.given.emplace_back(is_folder ? folder : folder / absolute.filename()),
                 true);
  }
  walker.FollowLinks();
  std::ranges::sort(inputs.given);
}

constexpr int64_t kNoClock = INT64_MIN;

// A file with no capture time stays after the file that precedes it by name.
void SortByCapture(std::vector<Input>& files) {
  const auto by_name = [](const Input& a, const Input& b) {
    return strverscmp(a.name.c_str(), b.name.c_str()) < 0;  // clip2 comes before clip10.
  };
  std::ranges::sort(files, [&](const Input& a, const Input& b) {
    return a.camera != b.camera ? a.camera < b.camera : by_name(a, b);
  });
  for (size_t i = 1; i < files.size(); ++i) {
    if (files[i].place == kNoClock && files[i].camera == files[i - 1].camera)
      files[i].place = files[i - 1].place;
  }
  std::ranges::sort(files, [&](const Input& a, const Input& b) {
    if (a.camera == b.camera && a.place == b.place) return by_name(a, b);
    return std::tie(a.camera, a.place) < std::tie(b.camera, b.place);
  });
}

// Cameras are often numbered, so the numbers in a name are added to its hash, which spreads
// consecutive cameras evenly over the shards.
int ShardOf(const std::string& camera, int count) {
  uint64_t number = 0;
  uint64_t sum = 0;
  std::string rest;
  for (const char character : camera + ' ') {
    const bool digit = character >= '0' && character <= '9';
    if (digit) number = 10 * number + (character - '0');
    if (digit) continue;
    sum += std::exchange(number, 0);
    rest += character;
  }
  // The hash's lowest bits are dropped because they depend only on the lowest bits of each letter.
  return static_cast<int>(((StableHash(rest) >> 24) + sum) % count);
}

}  // namespace

Inputs FindInputs(const std::vector<fs::path>& paths, const CameraNamer& name_of,
                  const fs::path& relative_to) {
  Inputs inputs;
  Walk(paths, inputs);
  inputs.files.shrink_to_fit();
  const fs::path root = OutputRoot(inputs.root, relative_to);
  CameraGrouper grouper(inputs.root);
  for (Input& input : inputs.files) {
    const fs::path path = input.name;
    const video::CaptureInfo capture =
        input.failure.empty() ? video::ReadCaptureInfo(path) : video::CaptureInfo();
    input.name = path.lexically_relative(root);
    input.name.shrink_to_fit();
    input.place = capture.time ? capture.time->reading.time_since_epoch().count() : kNoClock;
    grouper.Add(input, path, capture);
  }
  grouper.Refine();
  inputs.root = root;

  std::set<std::string> named;
  for (Input& input : inputs.files) {
    const std::string name = name_of ? name_of(inputs.PathOf(input)) : "";
    if (!name.empty()) {
      input.name_source = storage::NameSource::kByUser;
      input.camera = *named.insert(name).first;
    } else if (inputs.files.size() == 1) {
      input.name_source = storage::NameSource::kByFile;
      input.camera = fs::path(input.name).stem();
    }
  }
  // A guessed name must not be mistaken for a camera that the user has named.
  for (Input& input : inputs.files) {
    if (input.name_source != storage::NameSource::kByUser && named.contains(input.camera))
      input.camera += " (unnamed)";
  }
  SortByCapture(inputs.files);
  return inputs;
}

std::vector<CameraFiles> CamerasOf(const Inputs& inputs, const storage::Shard& shard) {
  std::vector<CameraFiles> cameras;
  for (size_t first = 0, number = 0; first < inputs.files.size(); ++number) {
    const std::span rest = std::span(inputs.files).subspan(first);
    const std::string& camera = rest[0].camera;
    const std::span own(rest.begin(), std::ranges::upper_bound(rest, camera, {}, &Input::camera));
    if (ShardOf(camera, shard.count) == shard.index) cameras.push_back({own, first, number});
    first += own.size();
  }
  return cameras;
}

}  // namespace eyelid::run
