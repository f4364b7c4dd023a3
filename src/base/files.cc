#include "base/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "base/environment.h"
#include "base/sync.h"

namespace eyelid::inline base {
namespace {

// This leaves room for the prefix and suffix within the limit on a file name's length.
constexpr size_t kMaxTemporaryNameLength = 230;

std::filesystem::path UserFolder(const char* variable, const char* in_home) {
  return std::filesystem::path(Environment(variable, Environment("HOME", ".") + in_home)) /
         "eyelid";
}

}  // namespace

std::string ReadFile(const std::filesystem::path& path, uintmax_t max_bytes) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw std::system_error(error, "cannot read " + path.string());
  if (size > max_bytes)
    throw std::runtime_error(
        fmt::format("{} is over {} MB, too large for its purpose", path.string(), max_bytes >> 20));
  std::string content(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(content.data(), std::ssize(content))) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  }
  return content;
}

std::filesystem::path CommonFolder(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::filesystem::path common;
  const auto end = std::ranges::mismatch(a, b).in1;
  for (auto part = a.begin(); part != end; ++part) common /= *part;
  return common;
}

std::filesystem::path OutputRoot(const std::filesystem::path& default_root,
                                 const std::filesystem::path& relative_to) {
  if (relative_to.empty()) return default_root;
  std::filesystem::path root = weakly_canonical(absolute(relative_to));
  if (!root.has_filename()) root = root.parent_path();
  if (CommonFolder(root, default_root) == root) return root;
  throw std::invalid_argument(
      fmt::format("--relative-to is {}; it must hold all the footage, as {} does", root.string(),
                  default_root.string()));
}

std::filesystem::path CacheFolder() { return UserFolder("XDG_CACHE_HOME", "/.cache"); }
std::filesystem::path DataFolder() { return UserFolder("XDG_DATA_HOME", "/.local/share"); }

void MakePrivateFolder(const std::filesystem::path& folder) {
  if (folder.empty() || std::filesystem::exists(folder)) return;
  MakePrivateFolder(folder.parent_path());
  if (std::filesystem::create_directory(folder))
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
}

FolderLock::FolderLock(std::filesystem::path folder, std::string_view advice)
    : path_(std::move(folder)) {
  MakePrivateFolder(path_);
  descriptor_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0)
    throw std::system_error(errno, std::generic_category(), "cannot use " + path_.string());
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw std::runtime_error(fmt::format("another Eyelid is using {}: {}", path_.string(), advice));
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

void RemoveUncommittedFiles(const std::filesystem::path& folder) {
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path name = entry.path().filename();
    const std::string process = name.stem().extension();
    if (name.string().starts_with('.') && name.extension() == ".part" && process.size() > 1 &&
        process.find_first_not_of("0123456789", 1) == std::string::npos) {
      std::filesystem::remove(entry.path());
    }
  }
}

AtomicFile::AtomicFile(std::filesystem::path destination)
    : destination_(std::move(destination)),
      temporary_(destination_.parent_path() /
                 fmt::format(".{}.{}.part",
                             destination_.filename().string().substr(0, kMaxTemporaryNameLength),
                             getpid())) {}

AtomicFile::~AtomicFile() {
  std::error_code ignored;
  std::filesystem::remove(temporary_, ignored);
}

void AtomicFile::Commit() { RenameDurably(temporary_, destination_); }

void WriteFile(const std::filesystem::path& path, std::string_view content) {
  AtomicFile atomic_file(path);
  std::ofstream file(atomic_file.path(), std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
  atomic_file.Commit();
}

}  // namespace eyelid::inline base
