#include "run/scan/camera_grouper.h"

#include <algorithm>
#include <ranges>
#include <regex>

#include "base/text.h"
#include "video/media/frigate_path.h"

namespace eyelid::run {
namespace {

namespace fs = std::filesystem;

// Strips the subfolders that a device makes by itself. A camera starts a new folder on its memory
// card every so many pictures, and a recorder every day or hour.
fs::path CameraFolder(fs::path folder) {
  static const std::regex kMemoryCardFolder("dcim|[1-9][0-9]{2}[a-z_][a-z0-9_]{4}");
  static const std::regex kDay("(19|20)[0-9]{2}[-_.]?[01][0-9][-_.]?[0-3][0-9]");
  static const std::regex kHour("[01][0-9]|2[0-3]");
  // Dahua's folders look like 2024-05-01/001/dav/10, where 001 is the channel.
  if (folder.parent_path().filename() == "dav" &&
      std::regex_match(folder.filename().string(), kHour)) {
    const fs::path channel = folder.parent_path().parent_path();
    return CameraFolder(channel.parent_path()) / channel.filename();
  }
  const auto is_own = [](const std::string& name) {
    return std::regex_match(name, kMemoryCardFolder) || std::regex_match(name, kDay);
  };
  while (is_own(LowerCase(folder.filename()))) folder = folder.parent_path();
  return folder;
}

// Recorders export every camera into one folder, with the channel in each name.
std::string FirstGuess(const fs::path& root, const fs::path& path) {
  static const std::regex kChannel(
      "(?:^|[^a-z])((?:ch|channel|cam|camera)[ _-]?[0-9]{1,3})(?![0-9])");
  const fs::path folder = path.parent_path();
  const fs::path own = video::FrigateClock(path)
                           ? folder.parent_path().parent_path().parent_path() / folder.filename()
                           : CameraFolder(folder);
  std::string camera = own.lexically_relative(root);
  if (camera.empty() || camera == "." || camera.starts_with("..")) camera = own.filename();
  const std::string stem = LowerCase(path.stem());
  if (std::smatch match; std::regex_search(stem, match, kChannel)) camera += " " + match.str(1);
  return camera.empty() ? "camera" : camera;
}

// Returns the part of a video's name before its date, or after it. Returns nothing if the name has
// no date.
std::optional<std::string> TagOf(const Input& input, bool before) {
  constexpr std::string_view kTagSeparators = " _-.";
  const std::string stem = fs::path(input.name).stem();
  const auto around =
      video::IsNamedLikeAPicture(input.name) ? std::nullopt : TextAroundWallClocks(stem);
  if (!around) return std::nullopt;
  std::string_view tag = before ? around->first : around->second;
  tag.remove_prefix(std::min(tag.size(), tag.find_first_not_of(kTagSeparators)));
  return std::string(tag.substr(0, tag.find_last_not_of(kTagSeparators) + 1));
}

// Splits the files into cameras by the tag in their names. A tag names a camera, and is not a
// counter, if tags recur or if files share start times.
void SplitByTag(std::span<Input* const> files, bool before) {
  std::set<std::string> tags;
  std::set<int64_t> starts;
  size_t tagged = 0;
  for (const Input* input : files) {
    if (const auto tag = TagOf(*input, before)) {
      ++tagged;
      tags.insert(*tag);
      starts.insert(input->place);
    }
  }
  const bool at_once = 2 * starts.size() <= tagged;
  if (tags.size() < 2 || (2 * tags.size() > tagged && !at_once)) return;
  for (Input* input : files) {
    if (const std::string tag = TagOf(*input, before).value_or(""); !tag.empty())
      input->camera += " " + tag;
  }
}

uint64_t SeriesOf(const Input& input) {
  std::string stem = fs::path(input.name).stem();
  std::erase_if(stem, [](unsigned char character) { return std::isdigit(character) != 0; });
  return StableHash(input.camera + '/' + TagOf(input, true).value_or(stem));
}

}  // namespace

void CameraGrouper::Add(Input& input, const fs::path& path, const video::CaptureInfo& capture) {
  input.camera = FirstGuess(root_, path);
  by_camera_[input.camera].push_back({&input, &*devices_.insert(capture.device).first});
}

void CameraGrouper::Refine() {
  for (const std::vector<FileAndDevice>& files : std::views::values(by_camera_)) {
    std::vector<Input*> inputs;
    inputs.reserve(files.size());
    std::set<std::string_view> devices;
    for (const FileAndDevice& file : files) {
      inputs.push_back(file.input);
      if (!file.device->empty()) devices.insert(*file.device);
    }
    SplitByTag(inputs, true);
    SplitByTag(inputs, false);
    for (const FileAndDevice& file : files) {
      // Pictures from several devices may have been copied into one folder.
      if (devices.size() > 1 && !file.device->empty())
        file.input->camera += " (" + *file.device + ")";
      file.input->series = SeriesOf(*file.input);
    }
  }
  by_camera_.clear();
}

}  // namespace eyelid::run
