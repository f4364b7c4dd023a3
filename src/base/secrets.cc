#include "base/secrets.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <vector>

#include "base/text.h"

namespace eyelid::inline base {
namespace {

constexpr size_t kNotFound = std::string::npos;
constexpr const char* kMask = "***";
// Text counts as a query if one of these comes before an =. Some cameras take their credentials in
// the path, with no ?.
constexpr std::array<std::string_view, 5> kQueryMarkers = {"?", "pass", "pwd", "secret", "token"};
// The path on a teacher's server is no secret: it is the teacher's name in every summary.
constexpr std::array<std::string_view, 2> kTeacherPrefixes = {"deepstack:", "inference:"};

// A secret, with enough context to tell it from ordinary words, and the text shown in its place.
struct Substitution {
  std::string secret;
  std::string shown;
};

// Longer secrets are masked first, since masking a part would stop the whole from matching.
struct LongestFirst {
  bool operator()(const std::string& a, const std::string& b) const {
    return a.size() != b.size() ? a.size() > b.size() : a < b;
  }
};

struct SecretRegistry {
  std::shared_mutex mutex;
  // The replacement for each secret, keyed by the secret in lower case.
  std::map<std::string, std::string, LongestFirst> shown;
};

SecretRegistry& Registry() {
  static SecretRegistry registry;
  return registry;
}

size_t FindAny(const std::string& text, const auto& words) {
  size_t first = kNotFound;
  for (const std::string_view word : words) first = std::min(first, text.find(word));
  return first;
}

// Returns the private parts of a text. Each part is listed as well as the whole, since a message
// may quote only a path's folder or file name.
std::vector<Substitution> PrivateParts(const std::string& text) {
  const size_t mark = text.find(":/");
  const bool has_scheme = mark != kNotFound;
  const size_t start =
      has_scheme ? std::min(text.find_first_not_of('/', mark + 1), text.size()) : 0;
  const size_t at = text.rfind('@');
  const bool has_login = at != kNotFound && (has_scheme ? at > start : text.find(':') < at);
  const size_t host_start = has_login ? at + 1 : start;
  const size_t path_start = std::min(text.find_first_of("/?", host_start), text.size());
  const size_t query = FindAny(LowerCase(text.substr(start)), kQueryMarkers);
  const size_t equals = query == kNotFound ? kNotFound : text.find('=', start + query);
  // In "cam/?password=a@b", what looks like the host is the end of the password.
  const std::string host =
      equals < host_start ? "" : text.substr(host_start, path_start - host_start);

  std::vector<Substitution> parts;
  if (has_login) {
    const std::string login = text.substr(start, path_start - start);
    parts.push_back({login, fmt::format("{}@{}", kMask, host)});
    // An option that takes a list splits at commas, so a message may quote only the first item.
    if (const size_t comma = login.find(','); comma != kNotFound && login.find(':') < comma)
      parts.push_back({login.substr(0, comma), kMask});
  }
  if (equals != kNotFound) parts.push_back({text.substr(text.rfind('/', equals) + 1), kMask});
  if (has_scheme && path_start + 1 < text.size() && FindAny(text, kTeacherPrefixes) > mark) {
    parts.push_back({text.substr(mark), fmt::format("{}{}{}/{}", text.substr(mark, start - mark),
                                                    has_login ? "***@" : "", host, kMask)});
  }
  return parts;
}

// Escapes the text as it would appear between quotes in a message or in JSON.
std::string BackslashEscaped(const std::string& text) {
  const std::string quoted = fmt::format("{:?}", text);
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

void RegisterSecrets(std::string_view given) {
  if (given.starts_with("--")) given.remove_prefix(given.find('=') + 1);
  const std::filesystem::path path = given;
  // An absolute path has no secret, although a mounted share's path may look like a login, as in
  // /mnt/smb:server=nas,user=a@b.
  if (given.starts_with('/') && !given.starts_with("//") && given.find(":/") == kNotFound) return;
  if (std::error_code absent; std::filesystem::exists(path, absent)) return;
  const std::scoped_lock lock(Registry().mutex);
  for (const std::string& form : {path.string(), path.lexically_normal().string()}) {
    for (const auto& [secret, shown] : PrivateParts(form)) {
      Registry().shown.emplace(LowerCase(secret), shown);
      Registry().shown.emplace(LowerCase(BackslashEscaped(secret)), BackslashEscaped(shown));
    }
  }
}

std::string MaskSecrets(std::string text) {
  const std::shared_lock lock(Registry().mutex);
  if (Registry().shown.empty()) return text;
  std::string lower = LowerCase(text);
  for (const auto& [secret, shown] : Registry().shown) {
    for (size_t at = 0; (at = lower.find(secret, at)) != kNotFound; at += shown.size()) {
      text.replace(at, secret.size(), shown);
      lower.replace(at, secret.size(), shown);
    }
  }
  return text;
}

void RequireNoSecret(std::string_view name, std::string_view what) {
  if (MaskSecrets(std::string(name)) != name)
    throw std::invalid_argument(fmt::format("{} must be a name, and \"{}\" is a URL", what, name));
}

}  // namespace eyelid::inline base
